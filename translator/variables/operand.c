// SPDX-License-Identifier: GPL-2.0-or-later
/* SDT operands: "SIZE@" and then a register, a constant or a memory operand in AT&T's or Arm's
 * syntax. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "translator/debuginfo/symbols.h"
#include "translator/variables/location.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

struct parser {
	const char *next;
	struct value *value;
	struct debuginfo *info;
	bool is_relative; /* the symbol counts from a table or block, which the base register holds
			   */
	bool failed;
};

static bool take(struct parser *parser, char wanted)
{
	if (*parser->next != wanted)
		return false;
	parser->next++;
	return true;
}

static const char *take_name(struct parser *parser)
{
	size_t length = strspn(parser->next, NAME_CHARACTERS);

	parser->next += length;
	return arena_strndup(parser->next - length, length);
}

static uint64_t take_number(struct parser *parser)
{
	char *end;
	uint64_t number = strtoull(parser->next, &end, 0);

	parser->failed |= end == parser->next;
	parser->next = end;
	return number;
}

static int take_register(struct parser *parser, unsigned int *shift)
{
	int number = parser->info->abi->named_register(take_name(parser), shift);

	parser->failed |= number == ABI_NO_REGISTER;
	return number;
}

static struct node *take_symbol(struct parser *parser)
{
	const struct symbol *symbol = symbol_named(parser->info, take_name(parser));
	const char *relocation = take(parser, '@') ? take_name(parser) : NULL;
	struct node *address = NULL;

	parser->is_relative = relocation;
	if (symbol && symbol->is_thread_local && relocation && strcasestr(relocation, "tpoff"))
		address = thread_local_address(parser->value, parser->info, symbol->address);
	else if (symbol && (!relocation || strcasecmp(relocation, "GOTOFF") == 0))
		address = relocated_address(parser->value, parser->info, symbol->address);
	parser->failed |= !address;
	return address;
}

/* Numbers and at most one symbol, joined by signs. An empty sum is 0. */
static struct node *take_sum(struct parser *parser)
{
	struct node *symbol = NULL;
	uint64_t sum = 0;

	while (!parser->failed && *parser->next && !strchr("(]", *parser->next)) {
		bool is_negative = !take(parser, '+') && take(parser, '-');

		if (isdigit((unsigned char)*parser->next))
			sum += is_negative ? -take_number(parser) : take_number(parser);
		else if (symbol || is_negative)
			parser->failed = true;
		else
			symbol = take_symbol(parser);
	}
	return tree_offset(symbol ?: node_number(parser->value->span, 0), sum);
}

/* DISPLACEMENT(BASE,INDEX,SCALE), where any part may be absent. */
static struct node *take_address(struct parser *parser)
{
	const struct abi *abi = parser->info->abi;
	struct span span = parser->value->span;
	struct node *address = take_sum(parser);
	unsigned int shift;

	if (!take(parser, '('))
		return address;
	if (take(parser, '%')) {
		int base = take_register(parser, &shift);

		/* In "symbol(%rip)", the symbol's address is the whole of it. */
		if (base != abi->instruction_pointer && !parser->is_relative)
			address = node_binary(span, OP_ADD, tree_register(span, base), address);
	}
	if (take(parser, ',') && take(parser, '%')) {
		struct node *index = tree_register(span, take_register(parser, &shift));
		int64_t scale = take(parser, ',') ? (int64_t)take_number(parser) : 1;

		address =
			node_binary(span, OP_ADD, address, tree_operate(index, OP_MULTIPLY, scale));
	}
	parser->failed |= !take(parser, ')');
	return tree_bits(address, 0, abi->word_size * 8, false);
}

static bool take_text(struct parser *parser, const char *text)
{
	parser->next += strspn(parser->next, " #");
	if (strncmp(parser->next, text, strlen(text)) != 0)
		return false;
	parser->next += strlen(text);
	parser->next += strspn(parser->next, " #");
	return true;
}

/* INDEX or INDEX, EXTENSION SHIFT */
static struct node *take_index(struct parser *parser)
{
	unsigned int shift;
	struct node *index = tree_register(parser->value->span, take_register(parser, &shift));

	if (!take_text(parser, ","))
		return index;
	if (take_text(parser, "sxtw"))
		index = tree_bits(index, 0, 32, true);
	else if (take_text(parser, "uxtw"))
		index = tree_bits(index, 0, 32, false);
	else
		parser->failed |= !take_text(parser, "lsl");
	return *parser->next == ']'
		       ? index
		       : tree_operate(index, OP_MULTIPLY, 1 << (take_number(parser) & 7));
}

/* What follows "[": BASE, and then perhaps an index, a constant or the low part of an address. */
static struct node *take_bracketed(struct parser *parser)
{
	struct span span = parser->value->span;
	unsigned int shift;
	struct node *address = tree_register(span, take_register(parser, &shift)), *more = NULL;

	if (take_text(parser, ",")) {
		if (take_text(parser, ":lo12:"))
			more = tree_bits(take_sum(parser), 0, 12, false);
		else
			more = isalpha((unsigned char)*parser->next) ? take_index(parser)
								     : take_sum(parser);
	}
	parser->failed |= !take(parser, ']');
	return more ? node_binary(span, OP_ADD, address, more) : address;
}

static const struct ctype *take_type(struct parser *parser)
{
	struct ctype floating = { .kind = CTYPE_FLOAT, .name = "double" };
	size_t length = strspn(parser->next, "-0123456789f");
	bool is_signed;

	if (parser->next[length] != '@')
		return ctype_integer(parser->info->abi->word_size, true);
	is_signed = take(parser, '-');
	floating.size = take_number(parser);
	if (take(parser, 'f')) {
		parser->failed |= !take(parser, '@');
		return arena_copy(&floating, sizeof(floating));
	}
	parser->failed |= !take(parser, '@') || !floating.size || floating.size > 16;
	return ctype_integer((unsigned int)floating.size, is_signed);
}

struct value locate_operand(struct value value, struct debuginfo *info, const char *operand)
{
	struct parser parser = { operand, &value, info, .failed = false };
	struct piece piece = { .kind = PIECE_MEMORY, .bit_size = PIECE_WHOLE };
	bool is_arm = info->abi->has_bracketed_operands;

	value.type = take_type(&parser);
	if (*parser.next == '%' && strchr(parser.next, ':') && strcasestr(parser.next, "tpoff")) {
		/* The segment is the thread pointer, which the symbol's address includes. */
		parser.next = strchr(parser.next, ':') + 1;
		piece.node = take_sum(&parser);
	} else if (is_arm ? isalpha((unsigned char)*parser.next) : take(&parser, '%')) {
		piece.kind = PIECE_REGISTER;
		piece.register_number = take_register(&parser, &piece.shift);
	} else if (is_arm && take(&parser, '[')) {
		piece.node = take_bracketed(&parser);
	} else if (is_arm ? take_text(&parser, "") : take(&parser, '$')) {
		piece.kind = PIECE_COMPUTED;
		piece.node = take_sum(&parser);
	} else {
		piece.node = take_address(&parser);
	}
	if (parser.failed || *parser.next)
		return value_fail(
			value, "unreadable-operand",
			"%s is at '%s', which is of an unknown form or names a stripped symbol",
			value.name, operand);
	/* A number of two words is in two registers, of which gcc names the first. */
	if (piece.kind == PIECE_REGISTER && value.type->kind == CTYPE_INTEGER &&
	    value.type->size > info->abi->word_size) {
		piece.bit_size = (uint64_t)info->abi->word_size * 8;
		vector_push(&value.pieces, piece);
		piece.register_number++;
	}
	vector_push(&value.pieces, piece);
	return value;
}
