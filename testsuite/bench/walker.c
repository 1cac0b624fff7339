// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Times the walker on this process's own stack, beside other unwinders, and then the compiling of
 * the tables of each file that is named. Each figure is the best of several rounds of CPU time.
 * The lines are rows for unwinding.py, which names their columns.
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>

#include "lib/object/tables.h"
#include "lib/util/cleanup.h"
#include "runtime/core/unwind/walk.h"

#define CAPACITY 64
#define MAX_MAPPINGS 32
#define ROUNDS 7
#define REGISTERS (SP_X86_64_IP + 1)

static struct sp_unwind_mapping mappings[MAX_MAPPINGS];
static size_t mapping_count;
static sp_u32 generation;
static sp_u64 registers[REGISTERS];
static Dwfl *session;
static int (*libunwind_backtrace)(void **addresses, int capacity);

bool sp_unwind_host_read(struct sp_unwind_walk *walk UNUSED, void *to, sp_u64 address, sp_u32 size)
{
	memcpy(to, (void *)address, size);
	return true;
}

enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	for (size_t i = 0; i < mapping_count; i++) {
		if (address >= mappings[i].start && address < mappings[i].end) {
			walk->mapping = mappings[i];
			walk->mapping.table_id += generation;
			return SP_UNWIND_CONTINUES;
		}
	}
	return SP_UNWIND_BAD_ADDRESS;
}

sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk UNUSED, sp_u64 address,
				     sp_u64 slot UNUSED)
{
	return address;
}

static int add_mappings(struct dl_phdr_info *library, size_t size UNUSED, void *data UNUSED)
{
	AUTO_OBJECT struct object *object = NULL;
	struct sp_unwind_table *table = NULL;

	error_free(
		object_open(*library->dlpi_name ? library->dlpi_name : "/proc/self/exe", &object));
	if (!object || error_report(compile_unwind_table(object, &table)))
		return 0;
	for (int i = 0; i < library->dlpi_phnum && mapping_count < MAX_MAPPINGS; i++) {
		const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
		sp_u64 start = library->dlpi_addr + segment->p_vaddr;
		sp_u32 number = mapping_count + 1;

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
			mappings[mapping_count++] =
				(struct sp_unwind_mapping){ start,
							    start + segment->p_filesz,
							    segment->p_offset,
							    table,
							    number,
							    number,
							    true };
	}
	return 0;
}

static struct sp_unwind_walk own_walk = { .first_flags = SP_FRAME_EXACT,
					  .frames = (struct sp_unwind_frame[CAPACITY]){ 0 },
					  .addresses = (sp_u64[CAPACITY]){ 0 },
					  .capacity = CAPACITY };

static int walk_warm(void)
{
	memcpy(own_walk.registers, registers, sizeof(registers));
	return sp_unwind(&own_walk) == SP_UNWIND_COMPLETE ? (int)own_walk.depth : 0;
}

/* With new table IDs, every frame misses the rule cache. */
static int walk_cold(void)
{
	generation += MAX_MAPPINGS;
	sp_unwind_forget_mappings(&own_walk);
	return walk_warm();
}

static int walk_by_libunwind(void)
{
	void *addresses[CAPACITY];

	return libunwind_backtrace(addresses, CAPACITY);
}

static int walk_by_libgcc(void)
{
	void *addresses[CAPACITY];

	return backtrace(addresses, CAPACITY);
}

static pid_t next_thread(Dwfl *unused UNUSED, void *argument UNUSED, void **thread)
{
	*thread = registers;
	return getpid();
}

static bool read_word(Dwfl *unused UNUSED, Dwarf_Addr address, Dwarf_Word *word, void *data UNUSED)
{
	*word = *(Dwarf_Word *)address;
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *values)
{
	return dwfl_thread_state_registers(thread, 0, REGISTERS, values);
}

static int count_frame(Dwfl_Frame *frame UNUSED, void *depth)
{
	return ++*(int *)depth == CAPACITY;
}

static int walk_by_libdwfl(void)
{
	static const Dwfl_Callbacks files = { .find_elf = dwfl_linux_proc_find_elf };
	static const Dwfl_Thread_Callbacks threads = { .next_thread = next_thread,
						       .memory_read = read_word,
						       .set_initial_registers = set_registers };
	int depth = 0;

	if (!session) {
		session = dwfl_begin(&files);
		dwfl_linux_proc_report(session, getpid());
		dwfl_report_end(session, NULL, NULL);
		dwfl_attach_state(session, NULL, getpid(), &threads, NULL);
	}
	dwfl_getthread_frames(session, getpid(), count_frame, &depth);
	return depth;
}

static double nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double lesser(double best, double start)
{
	double taken = nanoseconds() - start;

	return best && best < taken ? best : taken;
}

static void time_walks(const char *name, int (*walk)(void), int count)
{
	int depth = walk();
	double best = 0;

	for (int round = 0; round < ROUNDS; round++) {
		double start = nanoseconds();

		for (int i = 0; i < count; i++)
			walk();
		best = lesser(best, start);
	}
	printf("walk\t%s\t%d\t%.1f\n", name, depth, best / count / depth);
}

static __attribute__((noinline)) void time_walkers(void)
{
	static const int order[REGISTERS] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
					      REG_RBP, REG_RSP, REG_R8,	 REG_R9,  REG_R10, REG_R11,
					      REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP };
	static ucontext_t context;

	getcontext(&context);
	for (size_t i = 0; i < COUNT_OF(order); i++)
		registers[i] = context.uc_mcontext.gregs[order[i]];
	time_walks("Spile, rules cached", walk_warm, 50000);
	time_walks("Spile, no rule cached", walk_cold, 50000);
	if (libunwind_backtrace)
		time_walks("libunwind, unw_backtrace()", walk_by_libunwind, 50000);
	time_walks("libgcc, backtrace()", walk_by_libgcc, 2000);
	time_walks("libdwfl", walk_by_libdwfl, 200);
}

/* Each link of the chain is a function of its own, which saves registers as real ones do. */
#define LINK(name, callee)                                                                         \
	static __attribute__((noinline)) void name(void)                                           \
	{                                                                                          \
		callee();                                                                          \
		__asm__ volatile("" : : : "rbx", "r12");                                           \
	}
#define THREE_LINKS(name, callee) LINK(name##1, callee) LINK(name##2, name##1) LINK(name, name##2)
#define NINE_LINKS(name, callee)                                                                   \
	THREE_LINKS(name##a, callee) THREE_LINKS(name##b, name##a) THREE_LINKS(name, name##b)

NINE_LINKS(inner, time_walkers)
NINE_LINKS(middle, inner)
NINE_LINKS(outer, middle)

/* The size of the table, or 0. */
static size_t time_table(const char *path,
			 struct error *(*get)(struct object *, struct sp_unwind_table **),
			 double *best)
{
	size_t size = 0;

	for (int round = 0; round < 3; round++) {
		double start = nanoseconds();
		AUTO_OBJECT struct object *object = NULL;
		AUTO_FREE struct sp_unwind_table *table = NULL;

		if (error_report(object_open(path, &object)) || error_report(get(object, &table)))
			return 0;
		*best = lesser(*best, start);
		size = table->size;
	}
	return size;
}

static size_t section_size(const struct object *object, const char *name)
{
	GElf_Shdr header;

	return elf_section_named(object_elf(object), name, &header) ? header.sh_size : 0;
}

static void measure_file(const char *path)
{
	double compiled = 0, cached = 0;
	size_t size = time_table(path, compile_unwind_table, &compiled);
	AUTO_OBJECT struct object *object = NULL;

	if (!size || !time_table(path, object_unwind_table, &cached) ||
	    error_report(object_open(path, &object)))
		return;

	size_t source = section_size(object, ".eh_frame") + section_size(object, ".eh_frame_hdr");

	printf("table\t%s\t%zu\t%.2f\t%.0f\t%.1f\n", basename(path), size / 1000,
	       (double)size / (double)source, compiled / 1e6, cached / 1e6);
}

int main(int count, char **paths)
{
	void *libunwind = dlopen("libunwind.so.8", RTLD_NOW);

	libunwind_backtrace = libunwind ? dlsym(libunwind, "unw_backtrace") : NULL;
	dl_iterate_phdr(add_mappings, NULL);
	outer();
	for (int i = 1; i < count; i++)
		measure_file(paths[i]);
	return 0;
}
