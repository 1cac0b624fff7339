# SPDX-License-Identifier: GPL-2.0-or-later
# The module's locks, ring and allocator, unchanged, on real threads under ThreadSanitizer.
. "$TESTLIB"

kernel=$TOP/runtime/kernel
# threads/kernel.h stands in for all of the kernel's headers.
mkdir -p linux/sched
cat "$kernel"/*.[ch] "$kernel"/arch/event.h | sed -n 's/^#include <\(linux\/.*\)>/\1/p' | xargs touch
run 0 gcc -std=gnu11 -O1 -g -Wall -Werror -fsanitize=thread -pthread -I. -I"$TOP" \
	-I"$TOP/runtime/include" -include "$CASE_DIR/threads/kernel.h" -o threads \
	"$kernel"/{heap,locks,memory,ring}.c "$CASE_DIR/threads/races.c" "$TOP/testsuite/unit/check.c"
# Older sanitizers cannot lay out their shadow memory under today's address randomisation.
run 0 setarch -R ./threads
is err ''
is out 'PASS: locks_exclude_each_other
PASS: a_reader_never_sees_half_a_sample
PASS: a_lock_that_this_cpu_holds_skips_the_event
PASS: the_ring_delivers_every_record_intact_and_in_order
PASS: counters_add_up_whenever_they_are_read
PASS: threads_with_one_shard_exclude_each_other
PASS: no_block_is_given_out_twice
PASS: freed_blocks_serve_larger_ones'
