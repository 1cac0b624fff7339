// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints expressions, with parentheses only where the grammar needs them. */
#include <inttypes.h>
#include <string.h>

#include "translator/syntax/print.h"

enum level {
	LEVEL_ASSIGNMENT,
	LEVEL_CONDITIONAL,
	LEVEL_OR,
	LEVEL_AND,
	LEVEL_BIT_OR,
	LEVEL_BIT_XOR,
	LEVEL_BIT_AND,
	LEVEL_MEMBERSHIP,
	LEVEL_MATCH,
	LEVEL_COMPARISON,
	LEVEL_SHIFT,
	LEVEL_CONCATENATION,
	LEVEL_SUM,
	LEVEL_PRODUCT,
	LEVEL_UNARY,
	LEVEL_INCREMENT,
	LEVEL_ADDRESS,
	LEVEL_PRETTY,
	LEVEL_VALUE,
};

static const enum level operator_levels[] = {
	[OP_ADD] = LEVEL_SUM,
	[OP_SUBTRACT] = LEVEL_SUM,
	[OP_MULTIPLY] = LEVEL_PRODUCT,
	[OP_DIVIDE] = LEVEL_PRODUCT,
	[OP_MODULO] = LEVEL_PRODUCT,
	[OP_SHIFT_LEFT] = LEVEL_SHIFT,
	[OP_SHIFT_RIGHT] = LEVEL_SHIFT,
	[OP_SHIFT_RIGHT_UNSIGNED] = LEVEL_SHIFT,
	[OP_BIT_AND] = LEVEL_BIT_AND,
	[OP_BIT_OR] = LEVEL_BIT_OR,
	[OP_BIT_XOR] = LEVEL_BIT_XOR,
	[OP_AND] = LEVEL_AND,
	[OP_OR] = LEVEL_OR,
	[OP_CONCATENATE] = LEVEL_CONCATENATION,
	[OP_LESS] = LEVEL_COMPARISON,
	[OP_LESS_EQUAL] = LEVEL_COMPARISON,
	[OP_GREATER] = LEVEL_COMPARISON,
	[OP_GREATER_EQUAL] = LEVEL_COMPARISON,
	[OP_EQUAL] = LEVEL_COMPARISON,
	[OP_NOT_EQUAL] = LEVEL_COMPARISON,
	[OP_MATCH] = LEVEL_MATCH,
	[OP_NOT_MATCH] = LEVEL_MATCH,
	[OP_PLUS] = LEVEL_UNARY,
	[OP_NEGATE] = LEVEL_UNARY,
	[OP_NOT] = LEVEL_UNARY,
	[OP_COMPLEMENT] = LEVEL_UNARY,
	[OP_PRE_INCREMENT] = LEVEL_INCREMENT,
	[OP_PRE_DECREMENT] = LEVEL_INCREMENT,
	[OP_POST_INCREMENT] = LEVEL_INCREMENT,
	[OP_POST_DECREMENT] = LEVEL_INCREMENT,
};

static enum level level_of(const struct node *node)
{
	switch (node->kind) {
	case NODE_NUMBER:
		return node->number < 0 ? LEVEL_UNARY : LEVEL_VALUE;
	case NODE_UNARY:
	case NODE_BINARY:
		return operator_levels[node->op];
	case NODE_ASSIGN:
		return LEVEL_ASSIGNMENT;
	case NODE_CONDITIONAL:
		return LEVEL_CONDITIONAL;
	case NODE_IN:
		return LEVEL_MEMBERSHIP;
	case NODE_ADDRESS:
		return LEVEL_ADDRESS;
	case NODE_PRETTY:
		return LEVEL_PRETTY;
	default:
		return LEVEL_VALUE;
	}
}

void print_string_literal(struct buffer *text, const char *bytes, size_t length)
{
	static const char specials[] = "\"\\\n\t\r";
	static const char letters[] = "\"\\ntr";

	buffer_putc(text, '"');
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = bytes[i];
		const char *special = byte ? strchr(specials, byte) : NULL;

		if (special)
			buffer_printf(text, "\\%c", letters[special - specials]);
		else if (byte < ' ' || byte == 0x7f)
			buffer_printf(text, "\\%03o", byte);
		else
			buffer_putc(text, bytes[i]);
	}
	buffer_putc(text, '"');
}

static void print_at(struct buffer *text, const struct node *node, enum level least)
{
	bool needs_parentheses = level_of(node) < least;

	if (needs_parentheses)
		buffer_putc(text, '(');
	print_expression(text, node);
	if (needs_parentheses)
		buffer_putc(text, ')');
}

static void print_list(struct buffer *text, const struct node *node, size_t first, enum level least,
		       const char *brackets)
{
	buffer_putc(text, brackets[0]);
	for (size_t i = first; i < node->kids.count; i++) {
		if (i > first)
			buffer_puts(text, ", ");
		print_at(text, node->kids.items[i], least);
	}
	buffer_putc(text, brackets[1]);
}

static void print_unary(struct buffer *text, const struct node *node)
{
	if (node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT) {
		print_at(text, node->kids.items[0], LEVEL_ADDRESS);
		buffer_puts(text, opcode_text(node->op));
		return;
	}
	/* Two signs in a row would read as one operator. */
	buffer_puts(text, opcode_text(node->op));
	print_at(text, node->kids.items[0], LEVEL_ADDRESS);
}

static void print_infix(struct buffer *text, const struct node *node)
{
	enum level level = level_of(node);

	if (node->kind == NODE_ASSIGN) {
		print_at(text, node->kids.items[0], LEVEL_OR);
		buffer_printf(text, " %s%s ", opcode_text(node->op),
			      node->op == OP_ACCUMULATE ? "" : "=");
		print_expression(text, node->kids.items[1]);
		return;
	}
	print_at(text, node->kids.items[0], level == LEVEL_MATCH ? LEVEL_SHIFT : level);
	buffer_printf(text, " %s ", opcode_text(node->op));
	print_at(text, node->kids.items[1], level + 1);
}

static void print_conditional(struct buffer *text, const struct node *node)
{
	print_at(text, node->kids.items[0], LEVEL_OR);
	buffer_puts(text, " ? ");
	print_expression(text, node->kids.items[1]);
	buffer_puts(text, " : ");
	print_at(text, node->kids.items[2], LEVEL_CONDITIONAL);
}

static void print_pretty(struct buffer *text, const struct node *node)
{
	const struct node *operand = node->kids.items[0];
	bool takes_suffix = operand->kind != NODE_NAME && operand->kind != NODE_NUMBER;

	print_at(text, operand, LEVEL_VALUE);
	buffer_printf(text, "%s%.*s", takes_suffix ? "" : " ", (int)node->number, "$$");
}

void print_expression(struct buffer *text, const struct node *expression)
{
	struct node *const *kids = expression->kids.items;

	switch (expression->kind) {
	case NODE_NUMBER:
		buffer_printf(text, "%" PRId64, expression->number);
		break;
	case NODE_STRING:
		print_string_literal(text, expression->text, expression->number);
		break;
	case NODE_NAME:
	case NODE_TARGET:
		buffer_puts(text, expression->text);
		break;
	case NODE_UNARY:
		print_unary(text, expression);
		break;
	case NODE_BINARY:
	case NODE_ASSIGN:
		print_infix(text, expression);
		break;
	case NODE_CONDITIONAL:
		print_conditional(text, expression);
		break;
	case NODE_CALL:
	case NODE_OPERATOR:
		buffer_puts(text, expression->text);
		if (expression->kind == NODE_CALL || expression->kids.count)
			print_list(text, expression, 0, LEVEL_ASSIGNMENT, "()");
		break;
	case NODE_INDEX:
		print_at(text, kids[0], LEVEL_VALUE);
		print_list(text, expression, 1, LEVEL_ASSIGNMENT, "[]");
		break;
	case NODE_IN:
		print_list(text, expression, 1, LEVEL_MATCH, "[]");
		buffer_puts(text, " in ");
		print_expression(text, kids[0]);
		break;
	case NODE_WILDCARD:
		buffer_putc(text, '*');
		break;
	case NODE_EMBEDDED:
		buffer_printf(text, "%%{%s%%}", expression->text);
		break;
	case NODE_MEMBER:
		print_at(text, kids[0], LEVEL_VALUE);
		buffer_printf(text, "->%s", expression->text);
		break;
	case NODE_ADDRESS:
		buffer_putc(text, '&');
		print_at(text, kids[0], LEVEL_PRETTY);
		break;
	case NODE_PRETTY:
		print_pretty(text, expression);
		break;
	case NODE_INVALID:
		buffer_puts(text, "/* unresolved */ 0");
		break;
	default:
		print_statement(text, expression, 0);
		break;
	}
}
