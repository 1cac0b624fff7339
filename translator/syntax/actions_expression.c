// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds expressions for the grammar. */
#include <string.h>

#include "translator/syntax/actions.h"
#include "translator/syntax/operators.h"

node_list append_node(node_list list, struct node *node)
{
	vector_push(&list, node);
	return list;
}

static struct node *negated(struct node *number)
{
	number->number = (int64_t)(0 - (uint64_t)number->number);
	return number;
}

struct node *make_negative_literal(const struct token *number)
{
	struct node *node = token_literal(number);

	if ((uint64_t)node->number > (uint64_t)INT64_MIN)
		refuse_syntax("invalid-token", node->span,
			      "this negative number does not fit in 64 bits", NULL);
	return negated(node);
}

/* The room doubles, so that a long run of literals takes linear time. */
struct node *join_strings(struct parser *parser, struct node *left, const struct node *right)
{
	size_t length = left->number + right->number;

	if (parser->joined_string != left || length >= parser->joined_capacity) {
		parser->joined_string = left;
		parser->joined_capacity = 2 * length + 1;
		left->text = memcpy(arena_alloc(parser->joined_capacity), left->text, left->number);
	}
	memcpy((char *)left->text + left->number, right->text, right->number);
	left->number = (int64_t)length;
	return left;
}

struct node *make_name(const struct token *name)
{
	return node_name(name->span, token_text(name));
}

struct node *make_variable(const struct token *name)
{
	struct node *node = make_name(name);

	if (is_print_function(node->text))
		refuse_syntax(
			"syntax", name->span,
			arena_printf("'%s' is a built-in function, not a variable", node->text),
			arena_printf("put its arguments in parentheses: %s(...)", node->text));
	return node;
}

struct node *make_embedded(const struct token *code)
{
	struct node *node = node_new(NODE_EMBEDDED, code->span, 0);

	node->text = arena_strndup(code->text + strlen("%{"), code->length - strlen("%{%}"));
	node->span.length = strlen("%{");
	return node;
}

struct node *make_pretty(struct node *operand, struct span span, size_t dollars)
{
	struct node *node = node_new(NODE_PRETTY, span, 1, operand);

	node->number = dollars > 1 ? 2 : 1;
	return node;
}

/* "$" is a letter to the lexer, so a pretty-printing suffix arrives as part of a name. */
static struct node *with_suffix(struct node *node, const struct token *name)
{
	size_t length = name->length;

	while (length && name->text[length - 1] == '$')
		length--;
	if (!length)
		length = name->length;
	node->text = arena_strndup(name->text, length);
	return length < name->length ? make_pretty(node, name->span, name->length - length) : node;
}

struct node *make_target(const struct token *name)
{
	return with_suffix(node_new(NODE_TARGET, name->span, 0), name);
}

struct node *make_member(struct node *base, const struct token *name)
{
	return with_suffix(node_new(NODE_MEMBER, name->span, 1, base), name);
}

struct node *make_call(enum node_kind kind, const struct token *name, node_list arguments)
{
	struct node *node = node_new(kind, name->span, 0);

	node->text = token_text(name);
	node->kids = arguments;
	return node;
}

struct node *make_keyed(enum node_kind kind, struct span span, struct node *base, node_list keys)
{
	struct node *node = node_new(kind, span, 1, base);

	vector_each(key, &keys)
		vector_push(&node->kids, *key);
	return node;
}

/* SystemTap takes brackets around one value, with no "in", as parentheses. */
struct node *lone_key(const struct token *bracket, node_list keys)
{
	if (keys.count > 1 || keys.items[0]->kind == NODE_WILDCARD)
		refuse_syntax("syntax", bracket->span, "this list of keys has no 'in' after it",
			      "write [KEY, KEY] in ARRAY; there are no array literals");
	return keys.items[0];
}

struct node *make_unary(const struct token *sign, enum opcode op, struct node *operand)
{
	if (op == OP_NEGATE && operand->kind == NODE_NUMBER) {
		operand->span = sign->span;
		return negated(operand);
	}

	struct node *node = node_new(NODE_UNARY, sign->span, 1, operand);

	node->op = op;
	return node;
}

struct node *make_postfix(struct node *operand, const struct token *sign)
{
	return make_unary(sign,
			  sign->op == OP_PRE_INCREMENT ? OP_POST_INCREMENT : OP_POST_DECREMENT,
			  operand);
}

static struct node *make_infix(enum node_kind kind, struct node *left, const struct token *sign,
			       struct node *right)
{
	struct node *node = node_new(kind, sign->span, 2, left, right);

	node->op = sign->op;
	return node;
}

/* Before SystemTap 4.0, "a ? b : c = d" assigned to c. */
struct node *make_assignment(const struct parser *parser, struct node *left,
			     const struct token *sign, struct node *right)
{
	struct node **target = &left;

	if (strverscmp(parser->session->options.compatible, "4.0") < 0)
		while ((*target)->kind == NODE_CONDITIONAL)
			target = &(*target)->kids.items[2];
	*target = make_infix(NODE_ASSIGN, *target, sign, right);
	return left;
}

struct node *make_binary(struct node *left, const struct token *sign, struct node *right)
{
	return make_infix(NODE_BINARY, left, sign, right);
}
