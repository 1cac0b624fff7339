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
