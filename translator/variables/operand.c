// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * SDT operands: "SIZE@" and then a register, a constant or a memory operand, as the compiler wrote
 * it for the assembler. That is in AT&T's, Intel's or Arm's syntax.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/object/internal.h"
#include "translator/debuginfo/relocations.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"
#include "translator/variables/location.h"

#define LOWEST_MAPPING 65536
#define DEEPEST_PARENTHESIS 16

struct parser {
	const char *next;
	struct value *value;
	struct debuginfo *info;
	uint64_t marker_address;
	bool is_intel;
	bool has_symbol;
	int depth;
	bool failed;
};

static bool take(struct parser *parser, char wanted)
{
	if (*parser->next != wanted)
		return false;
	parser->next++;
	return true;
}

static bool take_text(struct parser *parser, const char *text)
{
	parser->next += strspn(parser->next, " #");
	if (strncasecmp(parser->next, text, strlen(text)) != 0)
		return false;
	parser->next += strlen(text);
	parser->next += strspn(parser->next, " #");
	return true;
}

static const char *take_name(struct parser *parser)
{
	bool is_quoted = take(parser, '"');
	size_t length = strcspn(parser->next, is_quoted ? "\"" : " +-*@,:()[]");
	const char *name = arena_strndup(parser->next, length);

	parser->next += length;
	parser->failed |= is_quoted && !take(parser, '"');
	return name;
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

/* A register in an address. Beside the instruction pointer, a symbol is the whole address. */
static struct node *take_address_register(struct parser *parser)
{
	const char *name = parser->next;
	unsigned int shift;
	int number = take_register(parser, &shift);
	bool is_narrow = parser->next > name && (*name == 'e' || parser->next[-1] == 'd');

	if (number == parser->info->abi->instruction_pointer)
		return node_number(parser->value->span, 0);
	return tree_bits(tree_register(parser->value->span, number), 0, is_narrow ? 32 : 64, false);
}

static bool is_at_register(const struct parser *parser)
{
	struct parser trial = *parser;
	unsigned int shift;

	take_register(&trial, &shift);
	return !trial.failed;
}

static struct node *add(struct node *left, struct node *right)
{
	return right->kind == NODE_NUMBER ? tree_offset(left, (uint64_t)right->number)
					  : node_binary(left->span, OP_ADD, left, right);
}

static struct node *negated(struct node *node)
{
	return node->kind == NODE_NUMBER
		       ? node_number(node->span, (int64_t) - (uint64_t)node->number)
		       : tree_operate(node, OP_MULTIPLY, -1);
}

/* What the linker makes of SYMBOL@MODIFIER. `modifier` may be empty. */
static struct node *symbol_value(struct parser *parser, const struct symbol *symbol,
				 const char *modifier)
{
	struct debuginfo *info = parser->info;
	struct value *value = parser->value;
	bool is_in_block = !strcasecmp(modifier, "dtpoff");
	struct node *address, *base;

	if (!symbol->is_thread_local && !*modifier)
		return program_address(value, info, symbol->address);
	/* In the main program, the linker puts the thread pointer in place of the block. */
	if (is_in_block && !is_main_program(info))
		return node_number(value->span, (int64_t)symbol->address);
	if (is_in_block || !strcasecmp(modifier, info->abi->word_size == 8 ? "tpoff" : "ntpoff")) {
		address = thread_local_address(value, info, symbol->address);
		base = thread_pointer(value->span, info->abi);
		return address ? add(address, negated(base)) : NULL;
	}
	if (strcasecmp(modifier, "GOTOFF") != 0)
		return NULL;

	const struct symbol *table = symbol_named(info, "_GLOBAL_OFFSET_TABLE_");
	uint64_t origin =
		table ? table->address : object_dynamic_value(debuginfo_object(info), DT_PLTGOT);

	return origin ? node_number(value->span, (int64_t)(symbol->address - origin)) : NULL;
}

static struct node *take_symbol(struct parser *parser)
{
	struct value *value = parser->value;
	const char *name = take_name(parser),
		   *modifier = take(parser, '@') ? take_name(parser) : "";
	bool is_certain;
	const struct symbol *symbol =
		symbol_meant_at(parser->info, name, parser->marker_address, &is_certain);
	struct node *node = symbol ? symbol_value(parser, symbol, modifier) : NULL;

	if (*name && (!symbol || !is_certain) && !value->problem) {
		*value = value_fail(*value, "unreadable-operand",
				    "%s refers to the symbol '%s', and %s has %s", value->name,
				    name, parser->info->name,
				    symbol ? "several of that name" : "none of that name");
		diagnostic_hint(value->problem, "%s", !strncmp(name, ".L", 2) ? "the assembler keeps no local labels; pass the marker a variable instead"
				: debuginfo_remedy(parser->info) ?: "compile the marker's file with -g");
	}
	parser->has_symbol = true;
	parser->failed |= !node;
	return node ?: node_number(value->span, 0);
}

static struct node *take_sum(struct parser *parser);

static bool is_at_registers(const struct parser *parser)
{
	return parser->next[0] == '(' && (parser->next[1] == '%' || parser->next[1] == ',');
}

static struct node *take_factor(struct parser *parser)
{
	struct node *node;

	if (isdigit((unsigned char)*parser->next))
		return node_number(parser->value->span, (int64_t)take_number(parser));
	if (parser->is_intel && is_at_register(parser))
		return take_address_register(parser);
	if (parser->depth > DEEPEST_PARENTHESIS || (!take(parser, '(') && !take(parser, '[')))
		return take_symbol(parser);
	parser->depth++;
	node = take_sum(parser);
	parser->depth--;
	parser->failed |= !take(parser, ')') && !take(parser, ']');
	return node;
}

/* Products, joined by signs or by Intel's brackets. An empty sum is 0. */
static struct node *take_sum(struct parser *parser)
{
	struct node *sum = node_number(parser->value->span, 0);

	while (!parser->failed && *parser->next && !strchr(")]", *parser->next) &&
	       !is_at_registers(parser)) {
		bool is_negative = false;
		struct node *term;

		for (; *parser->next && strchr(" +-", *parser->next); parser->next++)
			is_negative ^= *parser->next == '-';
		term = take_factor(parser);
		if (take(parser, '*'))
			term = node_binary(term->span, OP_MULTIPLY, term, take_factor(parser));
		sum = add(sum, is_negative ? negated(term) : term);
	}
	return sum;
}

/* SEGMENT:DISPLACEMENT(BASE,INDEX,SCALE), where any part may be absent; or Intel's sum. */
static struct node *take_address(struct parser *parser)
{
	const struct abi *abi = parser->info->abi;
	const char *segment = abi->word_size == 8 ? "%fs:" : "%gs:";
	bool is_in_thread = take_text(parser, segment) || take_text(parser, segment + 1);
	struct node *address;

	take_text(parser, "ds:");
	address = take_sum(parser);
	if (take(parser, '(')) {
		if (take(parser, '%'))
			address = add(address, take_address_register(parser));
		if (take(parser, ',') && take(parser, '%')) {
			struct node *index = take_address_register(parser);

			address = add(
				address,
				tree_operate(index, OP_MULTIPLY,
					     take(parser, ',') ? (int64_t)take_number(parser) : 1));
		}
		parser->failed |= !take(parser, ')');
	}
	if (is_in_thread)
		address = add(address, thread_pointer(address->span, abi));
	return tree_bits(address, 0, abi->word_size * 8, false);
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

static struct piece take_register_piece(struct parser *parser)
{
	struct piece piece = { PIECE_REGISTER, .bit_size = PIECE_WHOLE };

	piece.register_number = take_register(parser, &piece.shift);
	return piece;
}

static struct piece piece_of(enum piece_kind kind, struct node *node)
{
	return (struct piece){ kind, PIECE_WHOLE, .node = node };
}

static struct piece take_arm_operand(struct parser *parser)
{
	if (is_at_register(parser))
		return take_register_piece(parser);
	if (take(parser, '['))
		return piece_of(PIECE_MEMORY, take_bracketed(parser));
	take_text(parser, "");
	return piece_of(PIECE_COMPUTED, take_sum(parser));
}

/* Whether some marker of the file has a register or a constant in AT&T's syntax. */
static bool has_att_operands(struct debuginfo *info)
{
	static const char *const signs[] = { "@%r", "@%e", "(%r", "(%e", "4@$", "8@$" };
	Elf_Scn *section =
		elf_section_named(object_elf(debuginfo_object(info)), ".note.stapsdt", NULL);
	const Elf_Data *notes = section ? elf_getdata(section, NULL) : NULL;

	for (size_t i = 0; notes && i < COUNT_OF(signs); i++)
		if (memmem(notes->d_buf, notes->d_size, signs[i], strlen(signs[i])))
			return true;
	return false;
}

static struct piece take_x86_operand(struct parser *parser)
{
	const char *pointer = strcasestr(parser->next, " ptr ");
	char *end;
	int64_t number = strtoll(parser->next, &end, 0);

	if (!strchr(parser->next, ':') && !pointer &&
	    (take(parser, '%') || (is_at_register(parser) && !strpbrk(parser->next, "+-(@") &&
				   !symbol_named(parser->info, parser->next))))
		return take_register_piece(parser);
	/* A bare number is an address for AT&T, but a constant for Intel. A low one is no address.
	 */
	if (take(parser, '$') || take_text(parser, "offset flat:") ||
	    take_text(parser, "offset ") ||
	    (!*end && (number < LOWEST_MAPPING || !has_att_operands(parser->info))))
		return piece_of(PIECE_COMPUTED, take_sum(parser));
	parser->is_intel = pointer || strchr(parser->next, '[');
	if (pointer)
		parser->next = pointer + strlen(" ptr ");
	return piece_of(PIECE_MEMORY, take_address(parser));
}

struct value locate_operand(struct value value, const struct scope *marker, const char *operand)
{
	struct debuginfo *info = marker->info;
	struct parser parser = { operand, &value, info, .marker_address = marker->marker_address };
	struct piece piece;

	value.type = take_type(&parser);
	value.is_raw_float = true;
	piece = info->abi->has_bracketed_operands ? take_arm_operand(&parser)
						  : take_x86_operand(&parser);
	/* Without a symbol, nothing says which instruction it is relative to. */
	parser.failed |= !parser.has_symbol && (strstr(operand, "%rip") || strstr(operand, "[rip"));
	if (parser.failed || *parser.next)
		return value_fail(value, "unreadable-operand",
				  "%s is at '%s', which is an operand of an unknown form",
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
