# One source, as each compiler describes it at each level and in each version of DWARF.
$(call variant,values-O0,values.c,-O0)
$(call variant,values-dwarf4,values.c,-gdwarf-4 -no-pie)
$(call variant,values-32,values.c,-m32)
$(call variant,values-32-O0,values.c,-m32 -O0 -fno-omit-frame-pointer)
$(call variant,values-framed,values.c,-O0 -fno-omit-frame-pointer -gdwarf-4)
$(call variant,values-clang,values.c,-gdwarf-5)
$(call variant,values-clang-dwarf4,values.c,-gdwarf-4)
$(call variant,values-clang-O0,values.c,-O0 -fno-omit-frame-pointer)
$(call variant,values-bare,values.c,-g0)
values-clang values-clang-dwarf4 values-clang-O0: override CC = clang

$(call variant,classes-O0,classes.cc,-O0 -fno-omit-frame-pointer)
$(call variant,classes-clang,classes.cc,-fstandalone-debug)
classes-clang: override CXX = clang++

memory_user: libcounter.so
arithmetic: FLAGS = -no-pie
$(call variant,arithmetic-clang,arithmetic.c,-no-pie -Dnoipa=noinline)
arithmetic-clang: override CC = clang

bindings: variables/bindings_other.c libbindings.so
bindings: FLAGS = -fno-eliminate-unused-debug-types

$(call variant,operands-fixed,operands.c,-fno-PIE -no-pie)
$(call variant,operands-32,operands.c,-m32 -idirafter /usr/include/x86_64-linux-gnu)
$(call variant,operands-intel,operands.c,-masm=intel)
$(call variant,operands-clang,operands.c,-Wno-gnu-zero-variadic-macro-arguments)
operands-clang: override CC = clang

arguments: FLAGS = -O0 -fno-omit-frame-pointer
$(call variant,arguments-32,arguments.c,-m32 -O0 -fno-omit-frame-pointer)

ifneq ($(call has_program,gnatmake),)
SAMPLES += bounds
bounds: $(SOURCE_DIR)variables/bounds.adb ; gnatmake -q -g -o $@ $<
endif

ifneq ($(call has_program,gfortran),)
SAMPLES += descriptors
descriptors: $(SOURCE_DIR)variables/descriptors.f90 ; gfortran -g -O2 -fno-inline -o $@ $<
endif

ifneq ($(call has_program,rustc),)
SAMPLES += enums-default enums-v0
enums-default: $(SOURCE_DIR)variables/enums.rs ; MAKEFLAGS= rustc -g -o $@ $<
enums-v0: $(SOURCE_DIR)variables/enums.rs ; MAKEFLAGS= rustc -g -C symbol-mangling-version=v0 -o $@ $<
endif

ifneq ($(call has_program,go),)
SAMPLES += results-go
results-go: $(SOURCE_DIR)variables/results.go ; GOCACHE='$(CURDIR)/go-cache' go build -o $@ $<
endif

$(call variant,local_calls-32,local_calls.cc,-m32)
local_calls-32: override CXX = $(CC)
$(call variant,local_calls-clang,local_calls.cc,-fcf-protection)
local_calls-clang: override CXX = clang++
