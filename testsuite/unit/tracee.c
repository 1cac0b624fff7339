// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a sample under ptrace and gives both walkers its registers, memory and mappings. */
#include "testsuite/unit/tracee.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "lib/util/buffer.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "testsuite/unit/check.h"

#define MAX_MAPPINGS 64
#define CACHED_PAGES 8
#define PAGE 4096
#define CODE_SEGMENT_32 0x23

struct mapping {
	struct sp_unwind_mapping range;
	struct sp_symbol_table *symbols;
};

struct tracee {
	pid_t pid;
	int memory;
	sp_u64 registers[SP_UNWIND_REGISTERS];
	struct mapping mappings[MAX_MAPPINGS];
	size_t mapping_count;
	struct page {
		sp_u64 address; /* 0 if unused */
		char bytes[PAGE];
	} pages[CACHED_PAGES];
	Dwfl *session;
	bool is_attached;
	struct sp_unwind_walk walk;
	struct sp_unwind_frame frames[TRACEE_MAX_DEPTH];
	struct buffer names;
};

static void fetch_registers(struct tracee *tracee)
{
	struct user_regs_struct r;

	ptrace(PTRACE_GETREGS, tracee->pid, NULL, &r);

	sp_u64 wide[] = { r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8,
			  r.r9,	 r.r10, r.r11, r.r12, r.r13, r.r14, r.r15, r.rip };
	sp_u32 narrow[] = { r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.rip };

	tracee->walk.machine = r.cs == CODE_SEGMENT_32 ? SP_UNWIND_I386 : SP_UNWIND_X86_64;
	memcpy(tracee->registers, wide, sizeof(wide));
	for (size_t i = 0; r.cs == CODE_SEGMENT_32 && i < COUNT_OF(narrow); i++)
		tracee->registers[i] = narrow[i];
	for (size_t i = 0; i < CACHED_PAGES; i++)
		tracee->pages[i].address = 0;
}

static int wait_for_stop(struct tracee *tracee)
{
	int status;

	if (waitpid(tracee->pid, &status, 0) < 0 || !WIFSTOPPED(status)) {
		tracee->pid = 0;
		return 0;
	}
	fetch_registers(tracee);
	return WSTOPSIG(status);
}

int tracee_step(struct tracee *tracee, int signal)
{
	ptrace(PTRACE_SINGLESTEP, tracee->pid, NULL, (long)signal);
	return wait_for_stop(tracee);
}

int tracee_continue(struct tracee *tracee, int signal)
{
	ptrace(PTRACE_CONT, tracee->pid, NULL, (long)signal);
	return wait_for_stop(tracee);
}

void tracee_interrupt(struct tracee *tracee)
{
	ptrace(PTRACE_CONT, tracee->pid, NULL, NULL);
	usleep(200);
	tgkill(tracee->pid, tracee->pid, SIGSTOP);
	for (int signal = wait_for_stop(tracee); signal && signal != SIGSTOP;)
		signal = tracee_continue(tracee, signal);
}

static bool read_memory(struct tracee *tracee, char *to, sp_u64 address, size_t size)
{
	struct page *page = &tracee->pages[address / PAGE % CACHED_PAGES];
	sp_u64 start = address - address % PAGE;

	if (!start || address % PAGE + size > PAGE)
		return pread(tracee->memory, to, size, (off_t)address) == (ssize_t)size;
	if (page->address != start) {
		if (pread(tracee->memory, page->bytes, PAGE, (off_t)start) != PAGE)
			return false;
		page->address = start;
	}
	memcpy(to, page->bytes + address % PAGE, size);
	return true;
}

static int copy_vdso(struct tracee *tracee, const struct sp_unwind_mapping *range)
{
	size_t size = range->end - range->start;
	AUTO_FREE char *image = must_alloc(size);
	int fd = memfd_create("vdso", 0);

	CHECK(read_memory(tracee, image, range->start, size) && write_all(fd, image, size));
	return fd;
}

/* `base` is where the start of the file is mapped. */
static void add_mapping(struct tracee *tracee, struct sp_unwind_mapping range, const char *path,
			sp_u64 base)
{
	AUTO_CLOSE int fd =
		strcmp(path, "[vdso]") ? open(path, O_RDONLY) : copy_vdso(tracee, &range);
	struct mapping *mapping = &tracee->mappings[tracee->mapping_count++];
	AUTO_OBJECT struct object *object = NULL;
	struct sp_unwind_table *table;

	mapping->range = range;
	if (fd < 0) {
		mapping->range.offset = range.start;
		return;
	}
	if (error_report(object_open_fd(fd, path, &object)) ||
	    error_report(compile_unwind_table(object, &table)) ||
	    error_report(compile_symbol_table(object, true, &mapping->symbols)))
		abort();
	CHECK(!sp_unwind_table_check(table, table->size));
	mapping->range.table = table;
	mapping->range.object = mapping->range.table_id = tracee->mapping_count;
	dwfl_report_begin_add(tracee->session);
	CHECK(dwfl_report_elf(tracee->session, path, path, take_fd(&fd), base, true));
	dwfl_report_end(tracee->session, NULL, NULL);
}

static const struct mapping *known_mapping(const struct tracee *tracee, sp_u64 address)
{
	for (size_t i = 0; i < tracee->mapping_count; i++)
		if (address >= tracee->mappings[i].range.start &&
		    address < tracee->mappings[i].range.end)
			return &tracee->mappings[i];
	return NULL;
}

static void discover_mapping(struct tracee *tracee, sp_u64 address)
{
	AUTO_FREE char *maps_path = must_printf("/proc/%d/maps", tracee->pid);
	AUTO_BUFFER struct buffer maps = { 0 };
	const char *last_path = "";
	sp_u64 base = 0;

	if (error_report(file_read(maps_path, &maps)))
		return;
	for (char *rest = maps.bytes, *line; (line = strsep(&rest, "\n")) && *line;) {
		struct sp_unwind_mapping range = { .start = strtoull(line, &line, 16) };
		const char *path = line + strcspn(line, "/[");

		range.end = strtoull(line + 1, &line, 16);
		range.offset = strtoull(line + strlen(" rwxp"), NULL, 16);
		if (strcmp(path, last_path) != 0)
			base = range.start;
		last_path = path;
		if (line[3] == 'x' && address >= range.start && address < range.end &&
		    tracee->mapping_count < MAX_MAPPINGS)
			add_mapping(tracee, range, path, base);
	}
}

bool sp_unwind_host_read(struct sp_unwind_walk *walk, void *to, sp_u64 address, sp_u32 size)
{
	return read_memory(walk->host, to, address, size);
}

enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	if (!known_mapping(walk->host, address))
		discover_mapping(walk->host, address);

	const struct mapping *mapping = known_mapping(walk->host, address);

	if (!mapping)
		return SP_UNWIND_BAD_ADDRESS;
	walk->mapping = mapping->range;
	return SP_UNWIND_CONTINUES;
}

sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk UNUSED, sp_u64 address,
				     sp_u64 slot UNUSED)
{
	return address;
}

enum sp_unwind_end tracee_walk(struct tracee *tracee, struct tracee_stack *stack)
{
	struct sp_unwind_walk *walk = &tracee->walk;

	memcpy(walk->registers, tracee->registers, sizeof(walk->registers));
	walk->first_flags = SP_FRAME_EXACT;
	walk->frames = tracee->frames;
	walk->addresses = stack->addresses;
	walk->capacity = TRACEE_MAX_DEPTH;
	walk->host = tracee;

	enum sp_unwind_end end = sp_unwind(walk);

	stack->depth = walk->depth;
	stack->is_complete = end == SP_UNWIND_COMPLETE;
	return end;
}

const char *tracee_names(struct tracee *tracee)
{
	buffer_remove(&tracee->names, 0, tracee->names.length);
	for (size_t i = 0; i < tracee->walk.depth; i++) {
		const struct sp_unwind_frame *frame = &tracee->frames[i];
		const struct sp_symbol_table *table =
			frame->object ? tracee->mappings[frame->object - 1].symbols : NULL;
		sp_u64 offset = frame->offset - !(frame->flags & SP_FRAME_EXACT);
		const struct sp_symbol *symbol = table ? sp_symbol_table_find(table, offset) : NULL;

		buffer_printf(&tracee->names, "%s%s%s", i ? " " : "",
			      frame->flags & SP_FRAME_BY_FRAME_POINTER ? "*" : "",
			      symbol ? sp_symbol_name(table, symbol) : "?");
	}
	return buffer_text(&tracee->names);
}

const struct sp_unwind_architecture *tracee_architecture(const struct tracee *tracee)
{
	return &sp_unwind_architectures[tracee->walk.machine];
}

const sp_u64 *tracee_registers(const struct tracee *tracee)
{
	return tracee->registers;
}

sp_u64 tracee_word(struct tracee *tracee, sp_u64 address)
{
	sp_u64 word = 0;

	read_memory(tracee, (char *)&word, address, tracee_architecture(tracee)->word_size);
	return word;
}

static pid_t next_thread(Dwfl *session UNUSED, void *tracee, void **thread)
{
	if (*thread)
		return 0;
	*thread = tracee;
	return ((struct tracee *)tracee)->pid;
}

static bool read_word(Dwfl *session UNUSED, Dwarf_Addr address, Dwarf_Word *word, void *tracee)
{
	*word = 0;
	return read_memory(tracee, (char *)word, address, tracee_architecture(tracee)->word_size);
}

static bool set_registers(Dwfl_Thread *thread, void *tracee)
{
	return dwfl_thread_state_registers(thread, 0, tracee_architecture(tracee)->register_count,
					   (const Dwarf_Word *)tracee_registers(tracee));
}

static int note_frame(Dwfl_Frame *frame, void *argument)
{
	struct tracee_stack *stack = argument;
	Dwarf_Addr pc;

	if (stack->depth == TRACEE_MAX_DEPTH || !dwfl_frame_pc(frame, &pc, NULL))
		return DWARF_CB_ABORT;
	stack->addresses[stack->depth++] = pc;
	return DWARF_CB_OK;
}

void tracee_walk_by_libdwfl(struct tracee *tracee, struct tracee_stack *stack)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		.next_thread = next_thread,
		.memory_read = read_word,
		.set_initial_registers = set_registers,
	};

	if (!tracee->is_attached)
		tracee->is_attached =
			dwfl_attach_state(tracee->session, NULL, tracee->pid, &callbacks, tracee);
	stack->depth = 0;
	stack->is_complete =
		!dwfl_getthread_frames(tracee->session, tracee->pid, note_frame, stack);
}

static int no_debug_file(Dwfl_Module *module UNUSED, void **data UNUSED, const char *name UNUSED,
			 Dwarf_Addr base UNUSED, const char *file UNUSED, const char *link UNUSED,
			 GElf_Word checksum UNUSED, char **path UNUSED)
{
	return -1;
}

struct tracee *tracee_start(const char *sample, const char *argument)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = no_debug_file };
	const char *path = check_sample(sample);

	if (access(path, X_OK)) {
		check_skip("the compiler for this sample is not installed");
		return NULL;
	}
	unsetenv("DEBUGINFOD_URLS");

	struct tracee *tracee = must_alloc(sizeof(*tracee));

	tracee->pid = fork();
	if (!tracee->pid) {
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
			execve(path, (char *[]){ (char *)path, (char *)argument, NULL },
			       (char *[]){ NULL });
		_exit(1);
	}
	if (!wait_for_stop(tracee)) {
		check_skip("this machine cannot run the sample under ptrace");
		free(tracee);
		return NULL;
	}

	AUTO_FREE char *memory = must_printf("/proc/%d/mem", tracee->pid);

	ptrace(PTRACE_SETOPTIONS, tracee->pid, NULL, PTRACE_O_EXITKILL);
	tracee->memory = open(memory, O_RDONLY);
	tracee->session = dwfl_begin(&callbacks);
	return tracee;
}

void tracee_end(struct tracee *tracee)
{
	if (tracee->pid) {
		kill(tracee->pid, SIGKILL);
		waitpid(tracee->pid, NULL, 0);
	}
	for (size_t i = 0; i < tracee->mapping_count; i++) {
		free((void *)tracee->mappings[i].range.table);
		free(tracee->mappings[i].symbols);
	}
	dwfl_end(tracee->session);
	buffer_free(&tracee->names);
	close(tracee->memory);
	free(tracee);
}
