// SPDX-License-Identifier: GPL-2.0-or-later
/* What the module does with tables: it checks them, and then trusts them in look-ups and walks. */
#include <stdlib.h>
#include <string.h>

#include "lib/object/lines.h"
#include "lib/object/perf_map.h"
#include "lib/object/tables.h"
#include "lib/util/cleanup.h"
#include "runtime/core/unwind/walk.h"
#include "testsuite/fuzz/targets.h"

#define CODE_SIZE 0x8000
#define STACK_START 0x10000
#define STACK_SIZE 0x4000
#define STACK_WORDS 128
#define DEPTH 64

/* A walk's input. Its code lies at address 0, so that small numbers are return addresses. */
struct scene {
	sp_u64 registers[SP_UNWIND_REGISTERS];
	sp_u64 stack[STACK_WORDS];
	struct sp_unwind_table table;
};

static void (*take_seed)(const void *bytes, size_t size);
static volatile size_t sink;

static void look_up(const void *table, size_t size, sp_u64 offset)
{
	const struct sp_symbol *symbol;
	const struct sp_line *line;

	if (!sp_unwind_table_check(table, size))
		sink = sp_unwind_table_find(table, offset)->kind;
	if (!sp_symbol_table_check(table, size) && (symbol = sp_symbol_table_find(table, offset)))
		sink = strlen(sp_symbol_name(table, symbol));
	if (!sp_line_table_check(table, size) && (line = sp_line_table_find(table, offset)))
		sink = strlen((const char *)table + line->file);
}

static void read_perf_map(const uint8_t *bytes, size_t size)
{
	struct perf_map *map = perf_map_new();
	struct sp_code_windows windows;

	perf_map_append(map, (const char *)bytes, size / 2);
	perf_map_append(map, (const char *)bytes + size / 2, size - size / 2);

	AUTO_FREE struct sp_symbol_table *table = perf_map_symbol_table(map, &windows);

	if (table && sp_symbol_table_check(table, table->size))
		abort();
	perf_map_free(map);
}

static void check_table(const uint8_t *bytes, size_t size)
{
	for (sp_u64 offset = 0x1000; offset < 0x1400; offset += 0x53)
		look_up(bytes, size, offset);
	look_up(bytes, size, 0);
	look_up(bytes, size, UINT32_MAX);
	look_up(bytes, size, UINT64_MAX);
	read_perf_map(bytes, size);
}

bool sp_unwind_host_read(struct sp_unwind_walk *walk, void *to, sp_u64 address, sp_u32 size)
{
	const struct scene *scene = walk->host;

	if (address - STACK_START > STACK_SIZE - size)
		return false;
	/* The input's words repeat, which keeps it short. */
	for (sp_u32 i = 0; i < size; i++)
		((char *)to)[i] =
			((const char *)scene->stack)[(address + i) % sizeof(scene->stack)];
	return true;
}

enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	const struct scene *scene = walk->host;

	if (address >= STACK_START)
		return SP_UNWIND_BAD_ADDRESS;
	walk->mapping = (struct sp_unwind_mapping){ .start = CODE_SIZE,
						    .end = STACK_START,
						    .offset = CODE_SIZE };
	if (address < CODE_SIZE)
		walk->mapping = (struct sp_unwind_mapping){
			.end = CODE_SIZE, .table = &scene->table, .table_id = 1, .object = 1
		};
	return SP_UNWIND_CONTINUES;
}

sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk UNUSED, sp_u64 address,
				     sp_u64 slot)
{
	return slot % 16 ? address : address % CODE_SIZE;
}

static void walk_scene(const uint8_t *bytes, size_t size)
{
	const struct scene *scene = (const void *)bytes;
	struct sp_unwind_frame frames[DEPTH];
	sp_u64 addresses[DEPTH];
	struct sp_unwind_walk walk = { .first_flags = SP_FRAME_EXACT,
				       .frames = frames,
				       .addresses = addresses,
				       .capacity = DEPTH,
				       .host = (void *)scene };

	if (size < sizeof(*scene) ||
	    sp_unwind_table_check(&scene->table, size - offsetof(struct scene, table)))
		return;
	walk.machine = scene->table.machine;
	memcpy(walk.registers, scene->registers, sizeof(walk.registers));

	enum sp_unwind_end end = sp_unwind(&walk);

	if (end == SP_UNWIND_CONTINUES || end >= SP_UNWIND_ENDS || walk.depth > DEPTH)
		abort();
}

static void seed_tables(const void *bytes, size_t size)
{
	AUTO_OBJECT struct object *object = NULL;
	AUTO_FREE struct sp_unwind_table *rules = NULL;
	AUTO_FREE struct sp_symbol_table *symbols = NULL;
	AUTO_BUFFER struct buffer lines = { 0 };

	if (error_report(object_open_memory(bytes, size, "seed", &object)) ||
	    error_report(compile_unwind_table(object, &rules)) ||
	    error_report(compile_symbol_table(object, false, &symbols)))
		return;
	take_seed(rules, rules->size);
	take_seed(symbols, symbols->size);
	if (object_line_table(object, 0, &lines))
		take_seed(lines.bytes, lines.length);
}

static void give_tables(void (*take)(const void *bytes, size_t size))
{
	static const char perf_map[] = "7f0000001000 40 first\n7f0000001020 10 second name\n";

	take_seed = take;
	give_programs(seed_tables);
	take(perf_map, strlen(perf_map));
}

static void seed_scene(const void *bytes, size_t size)
{
	AUTO_OBJECT struct object *object = NULL;
	AUTO_FREE struct sp_unwind_table *rules = NULL;
	AUTO_BUFFER struct buffer input = { 0 };
	struct scene scene;

	if (error_report(object_open_memory(bytes, size, "seed", &object)) ||
	    error_report(compile_unwind_table(object, &rules)))
		return;
	for (size_t i = 0; i < SP_UNWIND_REGISTERS; i++)
		scene.registers[i] = STACK_START + 16 * i;
	scene.registers[sp_unwind_architectures[rules->machine].pc] = rules->code_start + 0x30;
	for (size_t i = 0; i < STACK_WORDS; i++)
		scene.stack[i] = rules->code_start + i * 7;
	buffer_append(&input, &scene, offsetof(struct scene, table));
	buffer_append(&input, rules, rules->size);
	take_seed(input.bytes, input.length);
}

static void give_scenes(void (*take)(const void *bytes, size_t size))
{
	take_seed = take;
	give_programs(seed_scene);
}

const struct fuzz_target table_target = { "table", check_table, give_tables };
const struct fuzz_target walk_target = { "walk", walk_scene, give_scenes };
