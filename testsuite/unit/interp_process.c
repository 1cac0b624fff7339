// SPDX-License-Identifier: GPL-2.0-or-later
#include "testsuite/unit/interp_process.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/util/buffer.h"
#include "lib/util/cleanup.h"
#include "lib/util/memory.h"
#include "testsuite/unit/platform.h"

#define CACHE_BYTES (64 * 1024)
#define CODE_SIZE 0x1000
#define LOOP_START 0x100
#define LOOP_SIZE 0x100
#define INTERPRETER_OBJECT 2
#define OTHER_OBJECT 3
#define ROOM (PROCESS_CAPACITY + SP_INTERP_MAX_INSTANCES)

unsigned process_reads;

static const struct interp_process *running;
static struct sp_store_entry *buckets[SP_BACKTRACE_BUCKETS];
static struct sp_cached_site *slots[SP_INTERP_CACHE_SLOTS];
static struct sp_interp_walk walk;

static void require(bool condition, const char *rule)
{
	if (condition)
		return;
	fprintf(stderr, "interp_process: %s\n", rule);
	abort();
}

static bool is_mapped(sp_u64 address, size_t size)
{
	return size <= PROCESS_MEMORY_SIZE &&
	       address - PROCESS_MEMORY_START <= PROCESS_MEMORY_SIZE - size;
}

void process_init(struct interp_process *process, sp_u32 interpreter, const char *native)
{
	memset(process, 0, sizeof(*process));
	process->interpreter = interpreter;
	process->used = PROCESS_MAX_NATIVE * PROCESS_FRAME_SIZE;
	snprintf(process->native, sizeof(process->native), "%s", native);
}

sp_u64 process_alloc(struct interp_process *process, size_t size)
{
	const sp_u64 address = PROCESS_MEMORY_START + process->used;

	process->used += (size + 15) / 16 * 16;
	require(process->used <= PROCESS_MEMORY_SIZE, "its memory is full");
	return address;
}

void process_write(struct interp_process *process, sp_u64 address, const void *bytes, size_t size)
{
	require(is_mapped(address, size), "a write lies outside its memory");
	memcpy(process->memory + (address - PROCESS_MEMORY_START), bytes, size);
}

void process_store(struct interp_process *process, sp_u64 address, sp_u64 value, size_t size)
{
	process_write(process, address, &value, size);
}

sp_u64 process_object(struct interp_process *process, size_t size, const sp_u64 (*fields)[2],
		      size_t count)
{
	const sp_u64 object = process_alloc(process, size);

	for (size_t i = 0; i < count; i++)
		process_store(process, object + fields[i][0], fields[i][1], sizeof(sp_u64));
	return object;
}

sp_u64 process_add_text(struct interp_process *process, sp_u64 object, size_t offset,
			const char *text)
{
	process_alloc(process, strlen(text) + 1);
	process_write(process, object + offset, text, strlen(text));
	return object;
}

static bool copy(void *to, sp_u64 address, sp_u32 size)
{
	if (!is_mapped(address, size))
		return false;
	memcpy(to, running->memory + (address - PROCESS_MEMORY_START), size);
	return true;
}

bool sp_interp_host_read(UNUSED struct sp_interp_walk *unused, void *to, sp_u64 address,
			 sp_u32 size)
{
	process_reads++;
	return copy(to, address, size);
}

bool sp_interp_host_gather(UNUSED struct sp_interp_walk *unused, sp_u64 object,
			   const sp_u16 *offsets, sp_u32 count, sp_u64 *values)
{
	process_reads++;
	for (sp_u32 i = 0; i < count; i++)
		if (!copy(&values[i], object + offsets[i], sizeof(*values)))
			return false;
	return true;
}

sp_u32 sp_interp_host_follow(struct sp_interp_walk *interp, sp_u64 first,
			     const sp_u16 offsets[SP_INTERP_NODE_FIELDS], sp_interp_node *nodes,
			     sp_u32 limit)
{
	sp_u32 count = 0;

	while (first && count < limit &&
	       sp_interp_host_gather(interp, first, offsets, SP_INTERP_NODE_FIELDS, nodes[count]))
		first = nodes[count++][0];
	return count;
}

bool sp_interp_host_verify(UNUSED struct sp_interp_walk *unused,
			   const struct sp_placed_frame *frames, sp_u32 count)
{
	sp_u64 value;

	for (sp_u32 i = 0; i < count; i++) {
		const struct sp_interp_source *source = frames[i].source;
		const struct sp_interp_word *word = source ? sp_interp_words(source) : NULL;

		require(!source || (source->own_end > word &&
				    (source->own_end - word) % SP_INTERP_WORD_GROUP == 0 &&
				    (source->end - word) % SP_INTERP_WORD_GROUP == 0),
			"a source is not made of whole groups");
		for (; source && word < source->end; word++) {
			require(copy(&value, word->address, sizeof(value)),
				"a word was never read");
			if (value != word->value)
				return false;
		}
	}
	return true;
}

bool sp_interp_host_register(UNUSED struct sp_interp_walk *unused, UNUSED sp_u32 level,
			     sp_u32 number, sp_u64 *value)
{
	*value = running->registers[number];
	return true;
}

/* NULL if the process has no valid interpreter. The caller frees the table. */
static struct sp_interpreter_table *begin(const struct interp_process *process)
{
	const size_t size = sizeof(struct sp_interpreter_table) + sizeof(process->layout);
	const struct sp_unwind_mapping mapping = { .end = CODE_SIZE, .object = INTERPRETER_OBJECT };
	AUTO_FREE struct sp_interpreter_table *table = must_alloc(size);

	*table = (struct sp_interpreter_table){ SP_INTERPRETER_MAGIC,
						SP_INTERPRETER_VERSION,
						size,
						process->interpreter,
						.segments = { { .size = CODE_SIZE } },
						.loops = { { LOOP_START, LOOP_SIZE } } };
	memcpy(table->layout, process->layout, sizeof(process->layout));
	if (sp_interp_check_table(table, size))
		return NULL;
	if (!running) {
		sp_backtraces_open(buckets, 0x2545f4914f6cdd1d);
		sp_interp_cache_open(slots, CACHE_BYTES);
	}
	running = process;
	process_reads = 0;
	walk.c = unit_begin(0);
	walk.machine = process->machine % 2 ? SP_UNWIND_AARCH64 : SP_UNWIND_X86_64;
	walk.thread_pointer = process->thread_pointer;
	walk.address_space = 1;
	walk.native = (struct sp_native_stack){ 0 };
	sp_interp_begin(&walk);
	sp_interp_note(&walk, table, &mapping);
	return take_pointer(table);
}

bool process_unwind(const struct interp_process *process, struct sp_interp_step *step)
{
	AUTO_FREE struct sp_interpreter_table *table = begin(process);

	return table && sp_interp_unwind(&walk, step);
}

static struct sp_unwind_frame native_frame(char letter, sp_u32 level)
{
	return (struct sp_unwind_frame){
		.offset = (letter == 'L' ? LOOP_START : 0) + 1 + level,
		.object = letter == 'L' || letter == 'i' ? INTERPRETER_OBJECT
			  : letter == 'g'		 ? 0
							 : OTHER_OBJECT,
		.flags = level ? 0 : SP_FRAME_EXACT,
	};
}

static void put_frame(struct buffer *text, const struct sp_unwind_frame *frame, sp_u32 *level)
{
	const struct sp_script_frame *script = sp_script_frame_of(frame);

	if (text->length)
		buffer_putc(text, ' ');
	if (script) {
		buffer_printf(text, "%s@%s:%u", script->names,
			      script->names + strlen(script->names) + 1, script->line);
	} else if (frame->flags & SP_FRAME_MISSING) {
		require(walk.missing & 1U << sp_missing_cause_of(frame), "a marker is not counted");
		buffer_printf(text, "?%d", sp_missing_cause_of(frame));
	} else {
		require(frame->offset == native_frame(running->native[*level], *level).offset,
			"the native frames have changed");
		buffer_putc(text, running->native[(*level)++]);
	}
}

const char *process_walk(const struct interp_process *process)
{
	static struct buffer text;
	static struct sp_placed_frame placed[ROOM];
	AUTO_FREE struct sp_interpreter_table *table = begin(process);
	struct sp_unwind_frame frames[PROCESS_MAX_NATIVE + ROOM];
	sp_u64 addresses[PROCESS_MAX_NATIVE + ROOM], stack_pointers[PROCESS_MAX_NATIVE];
	sp_u32 depth = 0, level = 0, merged;

	buffer_resize(&text, 0);
	if (!table)
		return "";
	for (; depth < PROCESS_MAX_NATIVE - 1 && process->native[depth] > '.'; depth++) {
		frames[depth] = native_frame(process->native[depth], depth);
		addresses[depth] = frames[depth].offset;
		if (process->native[depth] == 'g' &&
		    !copy(&addresses[depth], process_stack_at(depth) - sizeof(sp_u64),
			  sizeof(sp_u64)))
			addresses[depth] = process->registers[0];
		if (depth && process->native[depth - 1] == 'g')
			frames[depth].flags |= SP_FRAME_BY_FRAME_POINTER;
	}
	for (sp_u32 i = 0; i <= depth; i++)
		stack_pointers[i] = process_stack_at(i);
	walk.native = (struct sp_native_stack){ frames, addresses, stack_pointers,
						0,	depth,	   process->native[depth] != '.' };
	walk.frames = placed;
	walk.capacity = PROCESS_CAPACITY;
	sp_interp_run(&walk);
	merged = sp_interp_merge(&walk, frames, addresses);
	for (sp_u32 i = 0; i < merged; i++)
		put_frame(&text, &frames[i], &level);
	require(level == depth, "native frames were lost");
	return buffer_text(&text);
}

void process_forget(void)
{
	if (!running)
		return;
	sp_interp_cache_empty();
	sp_backtraces_collect();
}
