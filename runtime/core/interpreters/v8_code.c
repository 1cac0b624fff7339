// SPDX-License-Identifier: GPL-2.0-or-later
/* Goes from a place in V8's bytecode or compiled code to one in a function's text. */
#include "v8.h"

#define SHARED_DATA 8
#define FIRST_FIELD 8 /* of an object that leads to another */
#define CODE_KIND_MASK 0xf
#define CODE_ALIGNMENT 64
#define MAX_CODE_SIZE (512ULL * 1024)
#define ADDRESS_BITS 47

/* A source position has two fields, each of which counts from 1. */
#define POSITION_OFFSET(position) (((sp_u32)((position) >> 1) & 0x3fffffff) - 1)
#define POSITION_INLINING(position) ((sp_u16)((position) >> 31))
#define INLINING_SIZE 16 /* the position of the call, and the callee's index among the literals */

/* In deoptimization data. All but the first two are counted from the index of the inlinings. */
#define TRANSLATIONS 0
#define INLINED_FUNCTION_COUNT 1
#define FIRST_EXIT_OFFSET 1
#define FIRST_EXIT 4
#define EXIT_WORDS 3
#define EXIT_TRANSLATION 1
#define EXIT_RETURN_OFFSET 2
#define EXIT_CODE_SIZE 4

struct code {
	struct sp_v8_object object, data;
	sp_u64 end;    /* of its instructions, where the safepoints start */
	sp_u32 offset; /* of the end of the site's instruction */
	sp_u32 kind;
};

static struct sp_interp_cursor bytes_of(struct sp_interp_walk *walk, struct sp_v8_object array)
{
	return (struct sp_interp_cursor){
		.address = array.address + SP_V8_ARRAY_START,
		.left = (sp_u32)sp_v8_integer_at(walk, array.address + SP_V8_ARRAY_LENGTH),
	};
}

static sp_u64 next_signed(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	const sp_u64 value = sp_v8_next_number(walk, cursor);

	return value >> 1 ^ -(value & 1);
}

/*
 * The last source position whose offset is below `end`, or 0. The table has steps of both. The sign
 * of the first is a flag, and the offsets start at -1.
 */
static sp_u64 find_position(struct sp_interp_walk *walk, struct sp_v8_object table, sp_u32 end)
{
	const sp_u32 mark = sp_interp_mark_reads(walk);
	struct sp_interp_cursor cursor;
	sp_u64 offset = 0, position = 0;

	/* Bytecode may have none until a stack trace needs it. */
	if (!sp_v8_is(walk, table, SP_V8_BYTE_ARRAY))
		return 0;
	for (cursor = bytes_of(walk, table); cursor.left && !sp_interp_failed(walk);) {
		offset += sp_v8_next_number(walk, &cursor) >> 1;
		if (offset > end)
			break;
		position += next_signed(walk, &cursor);
	}
	sp_interp_forget_reads(walk, mark);
	return position;
}

static struct sp_v8_object bytecode_in(struct sp_interp_walk *walk, struct sp_v8_object data)
{
	if (sp_v8_is(walk, data, SP_V8_CODE))
		data = sp_v8_field(walk, data, SP_V8_CODE_DATA);
	if (sp_v8_is(walk, data, SP_V8_INTERPRETER_DATA))
		data = sp_v8_object_at(walk, data.address + FIRST_FIELD);
	return data;
}

static bool has_bytecode(struct sp_interp_walk *walk, struct sp_v8_object shared,
			 struct sp_v8_object bytecode)
{
	return sp_v8_is(walk, bytecode, SP_V8_BYTECODE_ARRAY) &&
	       bytecode_in(walk, sp_v8_object_at(walk, shared.address + SHARED_DATA)).address ==
		       bytecode.address;
}

static sp_u32 position_in_bytecode(struct sp_interp_walk *walk, struct sp_v8_object bytecode,
				   sp_u64 offset)
{
	const sp_u32 size = sp_v8_integer_at(walk, bytecode.address + SP_V8_ARRAY_LENGTH);
	const struct sp_v8_object table = sp_v8_field(walk, bytecode, SP_V8_BYTECODE_POSITIONS);

	if (offset + 1 > size)
		return SP_V8_NO_POSITION;
	return POSITION_OFFSET(find_position(walk, table, offset + 1));
}

/* Its size, or 0 if that is unknown. The first two bytecodes are prefixes that widen operands. */
static sp_u32 skip_bytecode(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	const struct sp_v8_layout *layout = walk->layout;
	const sp_u8 first = sp_interp_next_byte(walk, cursor);
	const sp_u32 scale = first < SP_V8_OPERAND_SCALES - 1 ? first + 1 : 0;
	const sp_u32 size =
		layout->bytecode_sizes[scale][scale ? sp_interp_next_byte(walk, cursor) : first];

	for (sp_u32 i = 1; i < size; i++)
		sp_interp_next_byte(walk, cursor);
	return size ? size + !!scale : 0;
}

/* Baseline code has a table of the sizes of its prologue, and of each bytecode's instructions. */
static sp_u32 position_in_baseline(struct sp_interp_walk *walk, const struct code *code,
				   struct sp_v8_object bytecode)
{
	struct sp_interp_cursor sizes =
		bytes_of(walk, sp_v8_field(walk, code->object, SP_V8_CODE_POSITIONS));
	struct sp_interp_cursor bytes = bytes_of(walk, bytecode);
	const sp_u32 mark = sp_interp_mark_reads(walk);
	sp_u64 end = sp_v8_next_number(walk, &sizes), offset = ~0ULL;
	sp_u32 size = 1;

	bytes.address = bytecode.address + sp_v8_constant(walk, SP_V8_BYTECODE_START);
	for (; end < code->offset && size && sizes.left && !sp_interp_failed(walk);
	     size = skip_bytecode(walk, &bytes)) {
		end += sp_v8_next_number(walk, &sizes);
		offset += size;
	}
	sp_interp_forget_reads(walk, mark);
	return size && end >= code->offset ? position_in_bytecode(walk, bytecode, offset)
					   : SP_V8_NO_POSITION;
}

/*
 * A function may have dropped the code that a frame runs, or never have had it, as after on-stack
 * replacement. So this goes back from the address to the header of the object that it is in.
 */
static struct sp_v8_object find_stream(struct sp_interp_walk *walk, sp_u64 pc, sp_u64 *start)
{
	const sp_u32 header_size = sp_v8_constant(walk, SP_V8_STREAM_START);

	for (*start = (pc - 1) & -(sp_u64)CODE_ALIGNMENT; pc - *start < MAX_CODE_SIZE;
	     *start -= CODE_ALIGNMENT) {
		const sp_u64 map = sp_interp_peek(walk, *start - header_size);
		struct sp_v8_object stream;

		if (sp_interp_failed(walk))
			break;
		if (!map || map >> ADDRESS_BITS)
			continue;
		stream = sp_v8_object(walk, *start - header_size + 1);
		sp_interp_recover(walk);
		if (sp_v8_is(walk, stream, SP_V8_INSTRUCTION_STREAM))
			return stream;
	}
	sp_interp_recover(walk);
	return (struct sp_v8_object){ 0, SP_V8_NO_TYPE };
}

static bool find_code(struct sp_interp_walk *walk, sp_u64 pc, struct code *code)
{
	sp_u64 start, address;

	/* With this word, the cache also spares the search for code that is in no object. */
	sp_interp_word(walk, pc - SP_WORD);
	code->object = find_stream(walk, pc, &start);
	if (!code->object.address)
		return false;
	/* This changes when the code is moved or freed. */
	sp_interp_word(walk, start - sp_v8_constant(walk, SP_V8_STREAM_START));
	if (!sp_v8_is(walk, code->object, SP_V8_CODE))
		code->object = sp_v8_object_at(walk, code->object.address + FIRST_FIELD);
	if (!sp_v8_is(walk, code->object, SP_V8_CODE))
		return false;
	address = code->object.address;
	code->offset = pc - start;
	code->data = sp_v8_field(walk, code->object, SP_V8_CODE_DATA);
	code->kind = sp_interp_peek(walk, address + sp_v8_constant(walk, SP_V8_CODE_FLAGS)) &
		     CODE_KIND_MASK;
	code->end =
		start + sp_interp_integer(walk, address + sp_v8_constant(walk, SP_V8_CODE_SIZE), 4);
	return pc <= code->end && code->kind >= sp_v8_constant(walk, SP_V8_BASELINE_KIND);
}

static sp_u64 element(struct sp_v8_object array, sp_u64 index)
{
	return array.address + SP_V8_ARRAY_START + index * SP_WORD;
}

static struct sp_v8_object deopt_object(struct sp_interp_walk *walk, const struct code *code,
					enum sp_v8_constant index)
{
	return sp_v8_object_at(walk, element(code->data, sp_v8_constant(walk, index)));
}

static struct sp_v8_object literal_at(struct sp_interp_walk *walk, const struct code *code,
				      sp_u32 index)
{
	return sp_v8_object_at(walk,
			       element(deopt_object(walk, code, SP_V8_DEOPT_LITERALS), index));
}

/* The address of a word about one of the exits by which code is deoptimized. */
static sp_u64 exit_word(const struct sp_interp_walk *walk, const struct code *code, sp_u64 exit,
			sp_u32 word)
{
	return element(code->data, sp_v8_constant(walk, SP_V8_DEOPT_INLININGS) + FIRST_EXIT +
					   exit * EXIT_WORDS + word);
}

/*
 * Deoptimization points a frame's return address at one of the exits that end the code. This gives
 * the offset that it had before, or 0 if that is unknown.
 */
static sp_u32 original_offset(struct sp_interp_walk *walk, const struct code *code)
{
	const sp_u64 base = sp_v8_constant(walk, SP_V8_DEOPT_INLININGS);
	const sp_u32 length = sp_v8_integer_at(walk, code->data.address + SP_V8_ARRAY_LENGTH);
	const sp_u32 exits = sp_v8_integer_at(walk, element(code->data, base + FIRST_EXIT_OFFSET));
	const sp_u64 word =
		exit_word(walk, code, (code->offset - exits) / EXIT_CODE_SIZE, EXIT_RETURN_OFFSET);
	sp_u32 offset;

	if (code->offset < exits || length <= base + FIRST_EXIT)
		return code->offset;
	offset = word < element(code->data, length) ? sp_v8_integer_at(walk, word) : 0;
	return offset < exits ? offset : 0;
}

/* Goes `level` calls outwards from the innermost function at the instruction. */
static bool locate_inlined(struct sp_interp_walk *walk, const struct code *code, sp_u64 position,
			   sp_u32 level, struct sp_v8_place *place)
{
	const sp_u64 inlinings = element(deopt_object(walk, code, SP_V8_DEOPT_INLININGS), 0);
	sp_u64 inlining;
	int literal;

	for (;; level--) {
		const sp_u32 id = POSITION_INLINING(position);

		place->position = POSITION_OFFSET(position);
		if (!id)
			return !level;
		inlining = inlinings + (id - 1ULL) * INLINING_SIZE;
		if (!level)
			break;
		position = sp_interp_peek(walk, inlining);
		if (!sp_interp_check(walk, POSITION_INLINING(position) < id))
			return false;
	}
	/* It is negative for a function that was inlined into itself. */
	literal = (int)sp_interp_integer(walk, inlining + SP_WORD, 4);
	if (literal >= 0)
		place->shared = literal_at(walk, code, literal);
	return true;
}

/* Without a safepoint, no script is being called, so the function alone lacks no caller. */
static bool locate_in_maglev(struct sp_interp_walk *walk, const struct code *code, sp_u32 level,
			     struct sp_v8_place *place)
{
	const sp_u32 mark = sp_interp_mark_reads(walk);
	struct sp_v8_object bytecode;
	struct sp_interp_cursor start = { .left = ~0ULL };
	sp_u32 exit, literal, offset;
	bool is_found = sp_v8_find_safepoint(walk, code->end, code->offset, &exit);

	sp_interp_forget_reads(walk, mark);
	if (!is_found)
		return !level;
	start.address = element(sp_v8_object_at(walk, element(code->data, TRANSLATIONS)), 0) +
			sp_v8_integer_at(walk, exit_word(walk, code, exit, EXIT_TRANSLATION));
	is_found = sp_v8_find_translated_frame(walk, start, level, &literal, &offset);
	sp_interp_forget_reads(walk, mark);
	if (!is_found)
		return false;
	place->shared = literal_at(walk, code, literal);
	bytecode = bytecode_in(walk, sp_v8_object_at(walk, place->shared.address + SHARED_DATA));
	if (sp_v8_is(walk, bytecode, SP_V8_BYTECODE_ARRAY))
		place->position = position_in_bytecode(walk, bytecode, offset);
	return true;
}

static bool locate_in_optimized(struct sp_interp_walk *walk, const struct code *code, sp_u32 level,
				struct sp_v8_place *place)
{
	struct sp_v8_object owner = deopt_object(walk, code, SP_V8_DEOPT_SHARED), table;
	sp_u32 offset;

	if (sp_v8_is(walk, owner, SP_V8_SHARED_WRAPPER))
		owner = sp_v8_object_at(walk, owner.address + FIRST_FIELD);
	if (!place->shared.address) {
		place->shared = owner;
		return !level;
	}
	if (owner.address != place->shared.address)
		return false;
	/* The serial number stands for the code's tables. */
	sp_interp_word(walk, element(code->data, sp_v8_constant(walk, SP_V8_DEOPT_SERIAL)));
	offset = original_offset(walk, code);
	table = sp_v8_field(walk, code->object, SP_V8_CODE_POSITIONS);
	if (offset && bytes_of(walk, table).left)
		return locate_inlined(walk, code, find_position(walk, table, offset), level, place);
	if (code->kind == sp_v8_constant(walk, SP_V8_MAGLEV_KIND))
		return locate_in_maglev(walk, code, level, place);
	if (!sp_v8_integer_at(walk, element(code->data, INLINED_FUNCTION_COUNT)))
		return !level;
	/* Inlined functions may be running, so a marker comes first. */
	return sp_interp_check(walk, level) && level == 1;
}

static bool locate_in_code(struct sp_interp_walk *walk, sp_u64 pc, sp_u32 level,
			   struct sp_v8_place *place)
{
	struct sp_v8_object bytecode;
	struct code code;

	if (!find_code(walk, pc, &code))
		return false;
	if (code.kind != sp_v8_constant(walk, SP_V8_BASELINE_KIND))
		return locate_in_optimized(walk, &code, level, place);
	bytecode = bytecode_in(walk, code.data);
	if (level || !place->shared.address || !has_bytecode(walk, place->shared, bytecode))
		return false;
	place->position = position_in_baseline(walk, &code, bytecode);
	return true;
}

bool sp_v8_locate(struct sp_interp_walk *walk, const struct sp_interp_site *site,
		  struct sp_v8_place *place)
{
	struct sp_v8_object bytecode;

	*place = (struct sp_v8_place){ sp_v8_object(walk, site->code), SP_V8_NO_POSITION };
	if (site->extra && !sp_v8_is_pointer(site->extra))
		return locate_in_code(walk, site->position, site->extra / 2 - 1, place);
	if (sp_interp_failed(walk))
		return false;
	/* In a frame that is not the interpreter's, that slot may hold anything. */
	bytecode = sp_v8_object(walk, site->extra);
	sp_interp_recover(walk);
	if (has_bytecode(walk, place->shared, bytecode))
		place->position = position_in_bytecode(walk, bytecode, site->position);
	return true;
}
