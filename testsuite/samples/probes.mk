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
