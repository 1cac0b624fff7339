// SPDX-License-Identifier: GPL-2.0-or-later
/* Each field is a word, at an offset that no other has. So one object can play several parts. */
#include "testsuite/unit/hotspot_process.h"

#define WORD sizeof(sp_u64)
#define OFFSET(field) (SP_HOTSPOT_##field * WORD)
#define SET(object, field, value) process_store(process, (object) + OFFSET(field), value, WORD)
#define OBJECT_SIZE (SP_HOTSPOT_FIELDS * WORD)
#define POOL_SIZE (3 * WORD)
#define SEGMENT_SHIFT 10
#define SEGMENT_SIZE (1ULL << SEGMENT_SHIFT)
#define SEGMENT_MAP (20 * WORD) /* its fields must not overlap those of the memory */
#define BYTECODES 8

static sp_u64 add_symbol(struct interp_process *process, const char *text)
{
	const sp_u64 symbol = process_alloc(process, WORD + strlen(text));

	process_store(process, symbol, strlen(text), 2);
	process_write(process, symbol + WORD, text, strlen(text));
	return symbol - OFFSET(SYMBOL_LENGTH);
}

void hotspot_rename(struct hotspot_process *hotspot, sp_u64 method, const char *name)
{
	process_store(&hotspot->process, method + OBJECT_SIZE + WORD,
		      add_symbol(&hotspot->process, name), WORD);
}

/* It is its own ConstMethod, pool and class. The second half of its code is on the next line. */
static sp_u64 add_method(struct hotspot_process *hotspot, const char *name, sp_u8 line)
{
	struct interp_process *process = &hotspot->process;
	const sp_u8 lines[] = { 0xff, 0, 2 * line, BYTECODES / 2 << 3 | 1, 0 };
	const sp_u64 method =
		process_alloc(process, OBJECT_SIZE + POOL_SIZE + BYTECODES + sizeof(lines));

	SET(method, METHOD_CONST, method);
	SET(method, CONST_POOL, method);
	SET(method, POOL_HOLDER, method);
	SET(method, CLASS_POOL, method);
	SET(method, CLASS_NAME, add_symbol(process, "App"));
	SET(method, CONST_NAME, 1);
	SET(method, SOURCE_FILE, 2);
	SET(method, CONST_FLAGS, 1);
	SET(method, CONST_CODE_SIZE, BYTECODES);
	hotspot_rename(hotspot, method, name);
	process_store(process, method + OBJECT_SIZE + 2 * WORD, add_symbol(process, "App.java"),
		      WORD);
	process_write(process, method + OBJECT_SIZE + POOL_SIZE + BYTECODES, lines, sizeof(lines));
	return method;
}

static void add_nmethod(struct hotspot_process *hotspot, sp_u64 blob)
{
	/* After an unused byte, each scope has its caller, its method and its index. */
	static const sp_u8 scopes[] = { 0, 0, 1, BYTECODES, 1, 2, 1 };
	struct interp_process *process = &hotspot->process;
	const sp_u64 outer = add_method(hotspot, "outer", 20);
	const sp_u64 metadata = OBJECT_SIZE, pcs = metadata + 2 * WORD, stream = pcs + 2 * WORD;
	const sp_u64 code = blob + SEGMENT_SIZE / 2;

	hotspot->inner = add_method(hotspot, "inner", 30);
	hotspot->compiled_pc = code + 32;
	hotspot->deopt_handler = code + 128;
	SET(blob, BLOCK_IS_USED, 1);
	SET(blob, BLOB_SIZE, SEGMENT_SIZE);
	SET(blob, BLOB_HEADER_SIZE, OBJECT_SIZE);
	SET(blob, BLOB_FRAME_SIZE, PROCESS_FRAME_SIZE / WORD);
	SET(blob, BLOB_CODE, code);
	SET(blob, NMETHOD_METHOD, outer);
	SET(blob, NMETHOD_DEOPT_HANDLER, hotspot->deopt_handler);
	SET(blob, NMETHOD_METADATA, metadata);
	SET(blob, NMETHOD_PCS, pcs);
	SET(blob, NMETHOD_PCS_END, stream);
	SET(blob, NMETHOD_SCOPES, blob + stream);
	process_write(process, blob + metadata, (sp_u64[]){ outer, hotspot->inner, 32, 4 },
		      4 * WORD);
	process_write(process, blob + stream, scopes, sizeof(scopes));
}

/* The first segment of the code cache is the interpreter, and the second an nmethod. */
static void add_code_cache(struct hotspot_process *hotspot, sp_u64 statics)
{
	struct interp_process *process = &hotspot->process;
	const sp_u64 code = process_alloc(process, 2 * SEGMENT_SIZE);
	const sp_u64 heap = process_alloc(process, OBJECT_SIZE);
	const sp_u64 array = process_alloc(process, OBJECT_SIZE), map = process_alloc(process, 2);

	SET(statics, HEAPS, array);
	SET(statics, INTERPRETER, array);
	SET(array, ARRAY_LENGTH, 1);
	SET(array, ARRAY_DATA, array);
	process_store(process, array, heap, WORD);
	SET(array, QUEUE_BUFFER, code);
	SET(array, QUEUE_LIMIT, SEGMENT_SIZE);
	SET(heap, HEAP_SEGMENT_SHIFT, SEGMENT_SHIFT);
	SET(heap + OFFSET(HEAP_MEMORY), SPACE_LOW, code);
	SET(heap + OFFSET(HEAP_MEMORY), SPACE_HIGH, code + 2 * SEGMENT_SIZE);
	SET(heap + SEGMENT_MAP, SPACE_LOW, map);
	hotspot->segment_map = map + 1;
	hotspot->interpreted_pc = code + SEGMENT_SIZE / 2;
	add_nmethod(hotspot, code + SEGMENT_SIZE);
}

static void describe_fields(struct interp_process *process, sp_u64 statics)
{
	struct sp_hotspot_layout *layout = (struct sp_hotspot_layout *)process->layout;
	const sp_u64 entries = process_alloc(process, OBJECT_SIZE);

	*layout = (struct sp_hotspot_layout){ .entries = entries,
					      .nmethod_size = OBJECT_SIZE,
					      .pc_size = 2 * WORD,
					      .pool_size = OBJECT_SIZE,
					      .const_method_size = OBJECT_SIZE + POOL_SIZE };
	for (size_t field = 0; field < SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA; field++) {
		const sp_u64 base = field <= SP_HOTSPOT_CALL_STUB_RETURN ? statics : 0;

		layout->values[field] = field * WORD;
		layout->sizes[field] = WORD;
		process_store(process, entries + field * WORD, base + field * WORD, WORD);
	}
	SET(entries, HEAP_SEGMENT_MAP, SEGMENT_MAP);
	SET(entries, PC_OFFSET, 0);
	SET(entries, PC_SCOPE, WORD);
}

void hotspot_init(struct hotspot_process *hotspot)
{
	struct interp_process *process = &hotspot->process;
	const sp_u64 fp = process_stack_at(3) - 2 * WORD;
	sp_u64 statics, method;

	process_init(process, 7, "cggc");
	statics = process_alloc(process, OFFSET(ARRAY_LENGTH));
	describe_fields(process, statics);
	add_code_cache(hotspot, statics);
	method = add_method(hotspot, "main", 10);
	hotspot->fp = process->registers[SP_X86_64_BP] = fp;
	process_store(process, fp - 2 * WORD, process_stack_at(2), WORD);
	process_store(process, fp - 3 * WORD, method, WORD);
	process_store(process, fp - 8 * WORD, method + OBJECT_SIZE + POOL_SIZE + BYTECODES - 1,
		      WORD);
	process_return_to(process, 1, hotspot->compiled_pc);
	process_return_to(process, 2, hotspot->interpreted_pc);
	/* The fuzzer steps from here. */
	process->registers[0] = hotspot->compiled_pc;
}
