// SPDX-License-Identifier: GPL-2.0-or-later
/* Names a HotSpot frame: its class and method, its source file and its line. */
#include "hotspot.h"

#define HAS_LINE_TABLE 1 /* in the flags of a ConstMethod */
#define LONG_LINE_ENTRY 0xff
#define NUMBER_BYTES 5
#define FIRST_CONTINUING_BYTE 192
#define SURROGATE_LEAD 0xed
#define SURROGATE_PAIR_BYTES 6

/* UNSIGNED5, from Pack200. */
sp_u32 sp_hotspot_next_number(const struct sp_hotspot *vm, struct sp_interp_cursor *cursor)
{
	sp_u32 sum = 0;

	for (sp_u32 i = 0; i < NUMBER_BYTES; i++) {
		const sp_u32 byte = sp_interp_next_byte(vm->walk, cursor);

		sum += (byte - vm->layout->excluded_bytes) << 6 * i;
		if (byte < FIRST_CONTINUING_BYTE)
			break;
	}
	return sum;
}

static sp_u32 next_signed_number(const struct sp_hotspot *vm, struct sp_interp_cursor *cursor)
{
	const sp_u32 number = sp_hotspot_next_number(vm, cursor);

	return number >> 1 ^ -(number & 1);
}

/* The entries are in no order. The nearest at or before the index applies. */
static sp_u32 find_line(const struct sp_hotspot *vm, sp_u64 table, sp_u32 wanted)
{
	struct sp_interp_cursor cursor = { .address = table, .left = ~0ULL };
	sp_u32 index = 0, line = 0, best_index = 0, best_line = 0;
	sp_u8 entry;

	while ((entry = sp_interp_next_byte(vm->walk, &cursor))) {
		index += entry == LONG_LINE_ENTRY ? next_signed_number(vm, &cursor) : entry >> 3U;
		line += entry == LONG_LINE_ENTRY ? next_signed_number(vm, &cursor) : entry & 7U;
		if (index == wanted)
			return line;
		if (index < wanted && index >= best_index) {
			best_index = index;
			best_line = line;
		}
	}
	return best_line;
}

/* Java's UTF-8 encodes each half of a surrogate pair by itself. The first byte has been read. */
static void put_surrogates(struct sp_interp_walk *walk, struct sp_interp_text *text,
			   struct sp_interp_cursor *cursor)
{
	struct sp_interp_cursor ahead = *cursor;
	sp_u8 rest[SURROGATE_PAIR_BYTES - 1] = { 0 };

	for (sp_u32 i = 0; i < sizeof(rest) && ahead.left; i++)
		rest[i] = sp_interp_next_byte(walk, &ahead);
	if ((rest[0] & 0xf0) != 0xa0 || rest[2] != SURROGATE_LEAD || (rest[3] & 0xf0) != 0xb0) {
		sp_interp_put_byte(text, SURROGATE_LEAD);
		return;
	}
	sp_interp_put_character(text, 0x10000 + ((rest[0] & 0xf) << 16 | (rest[1] & 0x3f) << 10 |
						 (rest[3] & 0xf) << 6 | (rest[4] & 0x3f)));
	*cursor = ahead;
}

/* Each '/' becomes `separator`. */
static void put_symbol(const struct sp_hotspot *vm, struct sp_interp_text *text, sp_u64 symbol,
		       char separator)
{
	struct sp_interp_cursor cursor = {
		.address = symbol + vm->fields[SP_HOTSPOT_SYMBOL_BODY],
		.left = sp_interp_integer(vm->walk, symbol + vm->fields[SP_HOTSPOT_SYMBOL_LENGTH],
					  2),
	};

	while (cursor.left && !text->is_shortened && !sp_interp_failed(vm->walk)) {
		const sp_u8 byte = sp_interp_next_byte(vm->walk, &cursor);

		if (byte == SURROGATE_LEAD)
			put_surrogates(vm->walk, text, &cursor);
		else
			sp_interp_put_byte(text, byte == '/' ? separator : byte);
	}
}

static sp_u64 pool_entry(const struct sp_hotspot *vm, sp_u64 pool, sp_u64 index)
{
	return sp_interp_word(vm->walk, pool + vm->layout->pool_size + index * SP_WORD);
}

bool sp_hotspot_method_holds(const struct sp_hotspot *vm, sp_u64 method, sp_u64 bytecode)
{
	const sp_u64 body = sp_hotspot_get(vm, method, SP_HOTSPOT_METHOD_CONST);

	return bytecode - (body + vm->layout->const_method_size) <
	       sp_hotspot_get(vm, body, SP_HOTSPOT_CONST_CODE_SIZE);
}

/* The bytecodes follow the ConstMethod, and the line table follows them. */
static sp_u32 line_of(const struct sp_hotspot *vm, sp_u64 body, const struct sp_interp_site *site)
{
	const sp_u64 code = body + vm->layout->const_method_size;
	const sp_u64 size = sp_hotspot_get(vm, body, SP_HOTSPOT_CONST_CODE_SIZE);
	const sp_u64 index = site->position - (site->extra == SP_HOTSPOT_AT_POINTER ? code : 0);

	/* A native method has no bytecodes. */
	if (!size || site->extra == SP_HOTSPOT_NO_LINE ||
	    !sp_interp_check(vm->walk, index < size) ||
	    !(sp_hotspot_get(vm, body, SP_HOTSPOT_CONST_FLAGS) & HAS_LINE_TABLE))
		return 0;
	return find_line(vm, code + size, index);
}

static void describe_method(const struct sp_hotspot *vm, const struct sp_interp_site *site)
{
	struct sp_interp_walk *walk = vm->walk;
	const sp_u64 body = sp_hotspot_get(vm, site->code, SP_HOTSPOT_METHOD_CONST);
	const sp_u64 pool = sp_hotspot_get(vm, body, SP_HOTSPOT_CONST_POOL);
	const sp_u64 holder = sp_hotspot_get(vm, pool, SP_HOTSPOT_POOL_HOLDER);
	const sp_u64 name = pool_entry(vm, pool, sp_hotspot_get(vm, body, SP_HOTSPOT_CONST_NAME));
	/* A method that the virtual machine has made up has a pool of its own. */
	const sp_u64 class_pool = sp_hotspot_get(vm, holder, SP_HOTSPOT_CLASS_POOL);
	const sp_u64 file =
		sp_hotspot_get(vm, vm->layout->source_file_is_in_class ? holder : class_pool,
			       SP_HOTSPOT_SOURCE_FILE);

	walk->line = line_of(vm, body, site);
	put_symbol(vm, &walk->function, sp_hotspot_get(vm, holder, SP_HOTSPOT_CLASS_NAME), '.');
	sp_interp_put_byte(&walk->function, '.');
	put_symbol(vm, &walk->function, name, '/');
	if (file)
		put_symbol(vm, &walk->file, pool_entry(vm, class_pool, file), '/');
}

/* The name is in libjvm's constants, which the process may never have touched. */
static void describe_stub(struct sp_interp_walk *walk, sp_u64 name)
{
	sp_interp_put_byte(&walk->function, '[');
	if (sp_interp_try_word(walk, name))
		sp_interp_copy_string(walk, &walk->function, name);
	else
		sp_interp_put(&walk->function, "stub");
	sp_interp_put_byte(&walk->function, ']');
}

bool sp_hotspot_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	if (site->extra == SP_HOTSPOT_STUB)
		describe_stub(walk, site->code);
	else if (site->extra == SP_HOTSPOT_IN_INTERPRETER)
		sp_interp_put(&walk->function, "[Interpreter]");
	else if (site->extra == SP_HOTSPOT_IN_CALL_STUB)
		sp_interp_put(&walk->function, "[call_stub]");
	else
		describe_method(sp_interp_state(walk), site);
	return true;
}
