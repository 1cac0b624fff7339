# Samples for the cases in probes/.

# <sys/sdt.h> serves both word sizes, but is installed for one.
NATIVE_HEADERS = /usr/include/$(shell $(CC) -print-multiarch)

probed: libprobed.so
$(call variant,probed-O0,probed.c libprobed.so,-O0 -fno-omit-frame-pointer)
$(call variant,probed-32,probed.c libprobed.c,-m32 -idirafter $(NATIVE_HEADERS))
$(call variant,probed-ibt,probed.c libprobed.so,-fcf-protection -z ibtplt -z now)
$(call variant,probed-no-id,probed.c libprobed.c,-Xlinker --build-id=none)
$(call variant,system_calls-32,system_calls.c,-m32 -D_FILE_OFFSET_BITS=64)
$(call variant,markers-O0,markers.c,-O0)
$(call variant,markers-32,markers.c,-m32 -idirafter $(NATIVE_HEADERS))
$(call variant,markers-clang,markers.c,)
markers-clang: override CC = clang
crowd: FLAGS = -O0

$(call variant,returns-O0,returns.c,-O0 -fno-omit-frame-pointer)
$(call variant,returns-32,returns.c,-m32)
$(call variant,returns-static,returns.c,-static -fcf-protection)
$(call variant,returns-clang,returns.c,)
returns-clang: override CC = clang
# All of it in a library, whose functions call each other through the PLT.
SAMPLES += returns-shared
returns-shared: returns.c
	$(CC) -O2 -g -fPIC -shared -z lazy -o libreturns.so $<
	$(CC) -o $@ -L. -lreturns '-Wl,-rpath=$$ORIGIN'

ifneq ($(shell command -v go),)
SAMPLES += goroutines
goroutines: goroutines.go ; GOCACHE='$(CURDIR)/go-cache' go build -o $@ $<
endif

unwinders: FLAGS = '-Wl,-rpath=$$ORIGIN' -ldl

ifneq ($(shell command -v rustc),)
SAMPLES += panics
panics: $(SOURCE_DIR)panics.rs ; MAKEFLAGS= rustc -O -o $@ $<
endif

$(call variant,gated-lld,gated.c,-fuse-ld=lld)

ifneq ($(findstring x86_64,$(shell $(CC) -dumpmachine)),)
landing_pads: FLAGS = -fcf-protection
endif
