# `make fuzz` builds the unit tests' sanitized archives again, with clang and libFuzzer's coverage.

FUZZ_TARGET_FILES = $(addprefix testsuite/fuzz/,files.c interpreters.c object.c records.c \
	script.c tables.c)
FUZZ_PARTS = $(call sanitized_objects,$(FUZZ_TARGET_FILES)) \
	$(addprefix $(SANITIZED)/,translator.a staprun.a helpers.a core.a lib.a)
FUZZING = testsuite/fuzzing
FUZZ_SECONDS = 600
# glibc's obstack macros do arithmetic on a null pointer.
FUZZ_FLAGS = -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow

testsuite/unit/fuzzed_test: $(FUZZ_PARTS)

$(FUZZING)/fuzzer: $(SANITIZED)/testsuite/fuzz/main.o $(FUZZ_PARTS)
	$(AM_V_CCLD)$(CC) $(SANITIZE) -fsanitize=fuzzer -o $@ \
		-Wl,--start-group $^ -Wl,--end-group $(SYSTEM_LIBS) -lm

.PHONY: fuzz
fuzz: samples
	$(MAKE) CC=clang WERROR= SANITIZED=$(FUZZING) \
		SANITIZE='$(SANITIZE) $(FUZZ_FLAGS)' $(FUZZING)/fuzzer
	SAMPLES='$(abs_builddir)/$(SAMPLES)' bash '$(srcdir)/testsuite/fuzz/run' $(FUZZING) \
		$(FUZZ_SECONDS) $(TARGETS)
