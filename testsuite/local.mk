include testsuite/unit/local.mk
include testsuite/fuzz/local.mk

noinst_PROGRAMS = spile-guest
spile_guest_SOURCES = testsuite/tools/guest.c
spile_guest_LDADD = $(stap_LDADD)

SAMPLES = testsuite/programs

.PHONY: samples unit-tests
unit-tests: $(UNIT_TESTS)
samples:
	@$(MKDIR_P) $(SAMPLES)
	$(AM_V_GEN)$(MAKE) -s -C $(SAMPLES) -f '$(abs_srcdir)/testsuite/samples/samples.mk' CC='$(CC)' \
		$(SAMPLE_NAMES)

clean-local:
	rm -rf $(SAMPLES) testsuite/results $(SANITIZED) $(FUZZING) $(UNIT_TESTS)

check-local: all
	+bash '$(srcdir)/testsuite/run' $(RUNFLAGS)

# Not part of check: it needs systemtap-doc, and most of the examples need the kernel's debuginfo.
.PHONY: check-systemtap-examples
check-systemtap-examples: all
	'$(srcdir)/scripts/build-systemtap-examples' ./stap '$(or $(KERNEL),6.1)'

# The suite runs a slice of it; see matrix/README.md.
.PHONY: check-matrix
check-matrix: all
	bash -c '. "$$0/lib/kernels.sh" && PATH=$$PWD:$$PATH python3 -B "$$0/matrix/matrix.py" "$$@" \
		"$$(find_kernel $(or $(KERNEL),6.1))" testsuite/results/matrix' '$(srcdir)/testsuite' $(MATRIXFLAGS)

# The suite runs these cases too, at scale 1.
STRESS_SCALE = 100
.PHONY: stress
stress: all
	+seed=$(or $(SEED),$$(date +%s)) && echo "SEED=$$seed" && \
	SPILE_STRESS_SEED=$$seed SPILE_STRESS_SCALE=$(STRESS_SCALE) SPILE_TEST_TIMEOUT_FACTOR=20 \
		bash '$(srcdir)/testsuite/run' -v $(RUNFLAGS) stress
	bash '$(srcdir)/testsuite/bench/steady-memory' $$((1000 * $(STRESS_SCALE)))

# The suite on an upstream kernel that this builds first: FLAVOUR is cfi, kasan or kcsan.
FLAVOUR = kasan
TEST_KERNELS = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/spile/test-kernels
.PHONY: check-kernel
check-kernel: all
	+release=$$('$(srcdir)/scripts/build-test-kernel' $(FLAVOUR) '$(TEST_KERNELS)') && \
	SPILE_KERNEL_PATH='$(TEST_KERNELS)' SPILE_TEST_TIMEOUT_FACTOR=10 \
		$(if $(filter kcsan,$(FLAVOUR)),SPILE_VM_ACCEL=tcg-parallel) \
		SPILE_VM_KERNEL_ARGUMENTS="mitigations=auto $$SPILE_VM_KERNEL_ARGUMENTS" \
		bash '$(srcdir)/testsuite/run' -k "$$release" $(RUNFLAGS)

# The suite runs these cases on Debian's builds. VERSIONS are conda-forge's, such as python-3.12.
.PHONY: check-interpreters
check-interpreters: all
	+'$(srcdir)/scripts/check-interpreters' $(VERSIONS)
