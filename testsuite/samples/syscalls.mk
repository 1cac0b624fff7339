# The player of system calls, with the names and numbers that the kernel's headers have.
# Those of 5.10 lack one.

syscall_numbers%.h: $(SOURCE_DIR)syscalls.mk
	echo '#include <sys/syscall.h>' | $(CC) -D__NR_memfd_secret=447 $(NUMBER_FLAGS) -dM -E - | \
		sed -n 's/^#define __NR_\([a-z0-9_]*\) \(.*\)/{ "\1", \2 },/p' >$@

PLAYER_FLAGS = -static -I. -DSYSCALL_NUMBERS='"syscall_numbers$1.h"'
syscall_player: syscall_numbers-native.h
syscall_player: FLAGS = $(call PLAYER_FLAGS,-native)
$(call variant,syscall_player-32,syscall_player.c syscall_numbers-32.h,\
	-m32 -idirafter $$(NATIVE_HEADERS) $$(call PLAYER_FLAGS,-32))
syscall_numbers-32.h: NUMBER_FLAGS = -m32 -idirafter $(NATIVE_HEADERS)
$(call variant,watched-32,watched.c,-m32 -idirafter $(NATIVE_HEADERS))
