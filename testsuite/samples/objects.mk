# Samples for the walker and for names. Those whose compiler is missing are left out, and skipped.

can_link = $(shell echo 'int main(void) { return 0; }' | $1 -x c -o /dev/null - 2>/dev/null && echo yes)
has_program = $(shell command -v $1)

stepped: FLAGS = -Wl,-z,lazy
$(call variant,stepped-static,stepped.c,-static)
$(call variant,stepped-O0,stepped.c,-O0 -fno-omit-frame-pointer -no-pie -fcf-protection -Xlinker -zibtplt)
$(call variant,stepped-debug-frame,stepped.c,-fno-asynchronous-unwind-tables -gz)

bare profiled: libbare.so
libbare.so: FLAGS = -g0
$(call variant,libnamed-based.so,libnamed.c,-Xlinker -Ttext-segment=0x7000000)
$(call variant,libnamed-other.so,libnamed.c,-O1)
$(call variant,libnamed-no-id.so,libnamed.c,-Xlinker --build-id=none)

ifneq ($(call can_link,$(CC) -m32),)
$(call variant,stepped-32,stepped.c,-m32)
$(call variant,workers-32,workers.c,-m32)
$(call variant,libnamed-32.so,libnamed.c,-m32)
endif

ifneq ($(call can_link,clang -fuse-ld=lld),)
$(call variant,stepped-clang-lld,stepped.c,-fuse-ld=lld)
$(call variant,libnamed-clang-lld.so,libnamed.c,-fuse-ld=lld)
stepped-clang-lld libnamed-clang-lld.so: override CC := clang
endif

ifneq ($(call has_program,musl-gcc),)
$(call variant,stepped-musl,stepped.c,)
$(call variant,stepped-musl-static,stepped.c,-static -s -fno-asynchronous-unwind-tables -g0)
$(call variant,workers-musl,workers.c,)
$(call variant,workers-musl-static,workers.c,-static -s)
stepped-musl stepped-musl-static workers-musl workers-musl-static: override CC := musl-gcc
endif

ifneq ($(call has_program,go),)
SAMPLES += busy-go busy-cgo
busy-cgo: busy.go busy_cgo.go | busy-go
	GOCACHE='$(CURDIR)/go-cache' go build -ldflags='-s -w' -o $@ $^
busy-go: busy.go ; GOCACHE='$(CURDIR)/go-cache' go build -ldflags='-s -w' -o $@ $<
endif

ifneq ($(call has_program,rustc),)
SAMPLES += paths-default paths-v0
vpath %.rs $(SOURCE_DIR)
paths-default: paths.rs ; MAKEFLAGS= rustc -O -C prefer-dynamic -o $@ $<
paths-v0: paths.rs ; MAKEFLAGS= rustc -O -C prefer-dynamic -C symbol-mangling-version=v0 -o $@ $<
endif
