// SPDX-License-Identifier: GPL-2.0-or-later
/* Each instance type is its constant's number plus 128, and each offset is as in V8 11.3. */
#include "testsuite/unit/v8_process.h"

#include "formats/interpreters/v8.h"

#define WORD sizeof(sp_u64)
#define OBJECT_SIZE 192
#define TYPE(name) (128 + SP_V8_##name)
#define ONE_BYTE_STRING 0x28
#define SMI(number) ((sp_u64)(number) << 32)
#define BYTES(text) text, sizeof(text) - 1
#define RETURN_OFFSET 10
#define EXIT_OFFSET 32

static const sp_u16 offsets[SP_V8_CONSTANTS] = {
	[SP_V8_FUNCTION_SHARED] = 24,	  [SP_V8_SHARED_NAME] = 16,
	[SP_V8_SHARED_SCRIPT] = 32,	  [SP_V8_SHARED_FLAGS] = 48,
	[SP_V8_SCOPE_FLAGS] = 12,	  [SP_V8_BYTECODE_POSITIONS] = 32,
	[SP_V8_BYTECODE_START] = 54,	  [SP_V8_CODE_DATA] = 16,
	[SP_V8_CODE_POSITIONS] = 24,	  [SP_V8_CODE_FLAGS] = 48,
	[SP_V8_CODE_SIZE] = 56,		  [SP_V8_STREAM_START] = 16,
	[SP_V8_DEOPT_LITERALS] = 2,	  [SP_V8_DEOPT_SERIAL] = 5,
	[SP_V8_DEOPT_SHARED] = 6,	  [SP_V8_DEOPT_INLININGS] = 7,
	[SP_V8_SCOPE_FIRST_VARIABLE] = 3, [SP_V8_BASELINE_KIND] = V8_BASELINE,
	[SP_V8_MAGLEV_KIND] = V8_MAGLEV,
};

void v8_set(struct v8_process *v8, sp_u64 object, size_t offset, sp_u64 value)
{
	process_store(&v8->process, object - 1 + offset, value, WORD);
}

static sp_u64 add_object(struct v8_process *v8, sp_u16 type)
{
	const sp_u64 map = process_alloc(&v8->process, 16);
	const sp_u64 object = process_alloc(&v8->process, OBJECT_SIZE) + 1;

	process_store(&v8->process, map + 12, type, sizeof(type));
	v8_set(v8, object, 0, map + 1);
	return object;
}

sp_u64 v8_move(struct v8_process *v8, sp_u64 object)
{
	const sp_u64 copy = process_alloc(&v8->process, OBJECT_SIZE);

	process_write(&v8->process, copy, v8->process.memory + (object - 1 - PROCESS_MEMORY_START),
		      OBJECT_SIZE);
	v8_set(v8, object, 0, copy);
	return copy + 1;
}

static sp_u64 add_array(struct v8_process *v8, sp_u16 type, const void *bytes, size_t size)
{
	const sp_u64 array = add_object(v8, type);

	v8_set(v8, array, 8, SMI(type == TYPE(FIXED_ARRAY) ? size / WORD : size));
	process_write(&v8->process, array - 1 + 16, bytes, size);
	return array;
}

sp_u64 v8_string(struct v8_process *v8, const char *text)
{
	return add_array(v8, ONE_BYTE_STRING, text, strlen(text));
}

/* Its second bytecode is at the start of `line`. Each line of the script has two characters. */
static sp_u64 add_function(struct v8_process *v8, const char *name, sp_u8 line, sp_u64 *bytecode)
{
	const sp_u64 shared = add_object(v8, TYPE(SHARED)),
		     scope = add_object(v8, TYPE(SCOPE_INFO));
	const sp_u8 positions[] = { 0, 4, 4, 8 * (line - 1) };

	*bytecode = add_object(v8, TYPE(BYTECODE_ARRAY));
	v8_set(v8, *bytecode, 8, SMI(2));
	v8_set(v8, *bytecode, 32, add_array(v8, TYPE(BYTE_ARRAY), positions, sizeof(positions)));
	process_write(&v8->process, *bytecode - 1 + 54, BYTES("\x09\x09"));
	v8_set(v8, scope, 8, SMI(0x1000));
	v8_set(v8, scope, 32, v8_string(v8, name));
	v8_set(v8, shared, 8, *bytecode);
	v8_set(v8, shared, 16, scope);
	v8_set(v8, shared, 32, v8->script);
	return shared;
}

static sp_u64 add_deopt_data(struct v8_process *v8, sp_u64 outer)
{
	/* The second translation repeats the outer frame of the first, which is 9 bytes back. */
	static const char translations[] = "\x0e\0\2\2"
					   "\1\2\0\0\0"
					   "\x0e\x09\4\4"
					   "\x2e"
					   "\1\2\2\0\0";
	sp_u64 bytecode, data[14] = {
		0, SMI(1), [6] = outer, [8] = SMI(EXIT_OFFSET), [12] = SMI(9), SMI(RETURN_OFFSET)
	};
	const sp_u64 literals[] = { outer, add_function(v8, "inner", 4, &bytecode) };
	const sp_u64 inlining[] = { (4 + 1) << 1, 1 };

	data[0] = add_array(v8, TYPE(BYTE_ARRAY), BYTES(translations));
	data[2] = add_array(v8, TYPE(FIXED_ARRAY), literals, sizeof(literals));
	data[7] = add_array(v8, TYPE(BYTE_ARRAY), inlining, sizeof(inlining));
	return add_array(v8, TYPE(FIXED_ARRAY), data, sizeof(data));
}

/* It returns the address of the instructions. */
static sp_u64 add_code(struct v8_process *v8, enum v8_tier tier, sp_u64 outer, sp_u64 bytecode)
{
	static const sp_u8 safepoints[] = { [4] = 1, [8] = 0x91,      [16] = RETURN_OFFSET,
					    1,	     EXIT_OFFSET + 1, 0 };
	const sp_u64 code = add_object(v8, TYPE(CODE));
	sp_u64 stream, table;

	if (tier == V8_BASELINE)
		table = add_array(v8, TYPE(BYTE_ARRAY), BYTES("\4\4\4"));
	else if (tier == V8_TURBOFAN) /* position 6 of inlining 1, from offset 1 on */
		table = add_array(v8, TYPE(BYTE_ARRAY), BYTES("\4\x9c\x80\x80\x80\x10"));
	else
		table = add_array(v8, TYPE(BYTE_ARRAY), BYTES(""));
	v8_set(v8, code, 16, tier == V8_BASELINE ? bytecode : add_deopt_data(v8, outer));
	v8_set(v8, code, 24, table);
	v8_set(v8, code, 48, tier);
	v8_set(v8, code, 56, 64);
	process_alloc(&v8->process, (32 - v8->process.used) % 64);
	stream = add_object(v8, TYPE(INSTRUCTION_STREAM));
	v8_set(v8, stream, 8, code);
	process_write(&v8->process, stream - 1 + 16 + 64, safepoints, sizeof(safepoints));
	return stream - 1 + 16;
}

static void add_frame(struct v8_process *v8, sp_u32 level, sp_u64 shared, sp_u64 bytecode)
{
	const sp_u64 function = add_object(v8, TYPE(FIXED_ARRAY));
	const sp_u64 slots[] = { SMI(54), bytecode, 0, function,
				 add_object(v8, TYPE(FIRST_CONTEXT)) };

	v8_set(v8, function, 24, shared);
	process_write(&v8->process, process_stack_at(level + 1) - 2 * WORD - sizeof(slots), slots,
		      sizeof(slots));
}

void v8_init(struct v8_process *v8, enum v8_tier tier)
{
	struct sp_v8_layout *layout = (struct sp_v8_layout *)v8->process.layout;
	sp_u64 bytecode, outer, start;

	process_init(&v8->process, 8, "cggc");
	for (size_t i = 0; i < SP_V8_CONSTANTS; i++)
		layout->constants[i] = offsets[i] ?: 128 + i;
	memset(layout->bytecode_sizes, 1, sizeof(layout->bytecode_sizes));
	v8->script = add_object(v8, TYPE(SCRIPT));
	v8_set(v8, v8->script, 8, v8_string(v8, "a\nb\r\r\nd\n"));
	v8_set(v8, v8->script, 16, v8_string(v8, "a.js"));
	v8->main = add_function(v8, "main", 2, &bytecode);
	add_frame(v8, 2, v8->main, bytecode);
	outer = add_function(v8, "outer", 3, &bytecode);
	add_frame(v8, 1, outer, bytecode);
	start = add_code(v8, tier, outer, bytecode);
	v8->deopt_exit = start + EXIT_OFFSET;
	process_return_to(&v8->process, 1, start + RETURN_OFFSET);
	/* Like a copy of the interpreter, this is in no object. */
	process_return_to(&v8->process, 2, process_stack_at(8));
	process_write(&v8->process, process_stack_at(8), BYTES("\x4c\x8b\x65\xe0"));
}
