# Programs whose stacks the backtrace cases take. `can_link` is from objects.mk.

app: libapp.so

$(call variant,frames-fixed,frames.c,-no-pie -fno-omit-frame-pointer)
QUIET_LINK := $(shell ld --help | grep -q -e --no-warnings && echo -Xlinker --no-warnings)
$(call variant,frames-static,frames.c,-static $(QUIET_LINK))
$(call variant,libplugin-second.so,libplugin.c,-DSTEP=second_step -DFRAME_SIZE=1000)
$(call variant,libplugin-based.so,libplugin.c,-Xlinker -Ttext-segment=0x7000000)
$(call variant,libplugin-no-id.so,libplugin.c,-Xlinker --build-id=none)
$(call variant,libplugin-second-no-id.so,libplugin.c,-DSTEP=second_step -DFRAME_SIZE=1000 -Xlinker --build-id=none)
libopaque.so: FLAGS = -g0 -nostdlib

ifneq ($(call can_link,$(CC) -m32),)
$(call variant,frames-32,frames.c,-m32)
endif

ifneq ($(call can_link,clang -fuse-ld=lld),)
$(call variant,frames-clang-lld,frames.c,-fuse-ld=lld)
frames-clang-lld: override CC := clang
endif
