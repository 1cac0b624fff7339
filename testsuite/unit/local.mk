# Each testsuite/unit/NAME_test.c is a program, built with sanitizers and linked against sanitized
# copies of the parts whose headers it includes. Adding the file is enough.

SANITIZED = testsuite/sanitized
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_TESTS = $(patsubst $(srcdir)/%.c,%,$(wildcard $(srcdir)/testsuite/unit/*_test.c))

UNIT_CORE = $(patsubst $(srcdir)/%,%,$(shell find $(srcdir)/runtime/core -name '*.c'))
UNIT_HELPERS = $(filter-out %_test.c %/check.c, \
	$(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/testsuite/unit/*.c)))
sanitized_objects = $(addprefix $(SANITIZED)/,$(addsuffix .o,$(basename $1)))

# $(call unit_part,TEST,PATTERN,ARCHIVE) is the archive if the test includes a matching header.
unit_part = $(if $(shell $(CC) $(DEFS) $(AM_CPPFLAGS) -MM -MG $(srcdir)/testsuite/unit/$1_test.c | \
	grep -E '$2'),$(SANITIZED)/$3)
unit_archives = $(call unit_part,$1,translator/,translator.a) \
	$(call unit_part,$1,loader/,staprun.a) \
	$(SANITIZED)/helpers.a \
	$(call unit_part,$1,runtime/core/|formats/|spile/values|spile\.h|lib/object/,core.a) \
	$(SANITIZED)/lib.a

$(SANITIZED)/%.o: %.c | $(BUILT_SOURCES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) $(SANITIZE) -MMD -MP -c -o $@ $<

$(SANITIZED)/translator.a: $(call sanitized_objects,$(libtranslator_a_OBJECTS))
$(SANITIZED)/staprun.a: $(call sanitized_objects,$(libstaprun_a_OBJECTS))
$(SANITIZED)/lib.a: $(call sanitized_objects,$(libspile_a_OBJECTS))
$(SANITIZED)/core.a: $(call sanitized_objects,$(UNIT_CORE))
$(SANITIZED)/helpers.a: $(call sanitized_objects,$(UNIT_HELPERS))
$(SANITIZED)/%.a:
	$(AM_V_AR)rm -f $@ && $(MKDIR_P) $(@D) && $(AR) qcs $@ $^

.PRECIOUS: $(SANITIZED)/%.o
.SECONDEXPANSION:
testsuite/unit/%_test: $(SANITIZED)/testsuite/unit/%_test.o $(SANITIZED)/testsuite/unit/check.o \
		$$(call unit_archives,$$*)
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(CC) $(SANITIZE) $(AM_LDFLAGS) $(LDFLAGS) -o $@ \
		-Wl,--start-group $^ -Wl,--end-group $(SYSTEM_LIBS) -lm

-include $(shell find $(SANITIZED) -name '*.d' 2>/dev/null)
