// SPDX-License-Identifier: GPL-2.0-or-later
/* The parser and the printer: precedence, literals, and round trips of random trees. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/print.h"

#define ROUND_TRIPS 1500
#define TOKEN_SOUPS 3000
#define PICK(array) ((array)[below(COUNT_OF(array))])

static const struct span nowhere;
static unsigned short seed[3] = { 2009, 5, 6 };

static struct script *parse_text(const char *text)
{
	struct session session = { .options.compatible = "5.0" };
	struct source *source = source_new("<test>", text, strlen(text));

	source->is_trusted = true;
	return parse_source(&session, source);
}

static struct node *parse_body(const char *statements)
{
	const struct script *script = parse_text(arena_printf("function f() { %s }", statements));

	return script ? script->functions.items[0]->body : NULL;
}

TEST(each_text_parses_like_its_explicit_form)
{
	static const char *const pairs[][2] = {
		{ "a || b && c | d ^ e & f", "a || (b && (c | (d ^ (e & f))))" },
		{ "a & b == c in d", "a & ([(b == c)] in d)" },
		{ "a == b < c != d", "((a == b) < c) != d" },
		{ "a < b << c . d + e * -f", "a < (b << (c . (d + (e * (-f)))))" },
		{ "a - b - c / d % e", "(a - b) - ((c / d) % e)" },
		{ "a >>> b >> c", "(a >>> b) >> c" },
		{ "a . b =~ \"c\" && d", "((a . b) =~ \"c\") && d" },
		{ "a = b += c <<< d", "a = (b += (c <<< d))" },
		{ "a ? b : c = d ? e : f", "(a ? b : c) = (d ? e : f)" },
		{ "!a in b", "(!a) in b" },
		{ "-a++ - --b", "(-(a++)) - (--b)" },
		{ "&$a->b[1]->c", "&((($a->b)[1])->c)" },
		{ "a = b -c", "a = (b - c);" },
		{ "a (b)", "a(b);" },
		{ "a ++ b", "a++; b;" },
		{ "a = 1 b = 2 f() g()", "a = 1; b = 2; f(); g();" },
		{ "a in b [c] in d", "a in b; [c] in d;" },
		{ "if (a) if (b) c else d", "if (a) if (b) c; else d;" },
		{ "return\n a", "return a;" },
		{ "0x10 + 010 + 18446744073709551615", "16 + 8 + -1" },
		{ "\"\\x41\\101\\q\\t\" /* c */ \"z\"", "\"AAq\tz\"" },
		{ "foreach (v- = k in a) ;", "foreach (v = [k] in a-) {}" },
		{ "@define m(x) %( @x + @x %) @m(a * b)", "a * b + a * b" },
		{ "%( 1 == 2 || \"a\" < \"b\" && 3 > 2 %? a %: b %)", "a" },
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		const struct node *tree = parse_body(pairs[i][0]);
		bool is_equal = tree && node_equal(tree, parse_body(pairs[i][1]));

		CHECK_TEXT(is_equal ? pairs[i][1] : pairs[i][0], pairs[i][1]);
	}
	CHECK(!node_equal(parse_body("a - b - c"), parse_body("a - (b - c)")));
	CHECK(!node_equal(parse_body("\"a\\0b\""), parse_body("\"a\\0c\"")));
}

static size_t below(size_t limit)
{
	return nrand48(seed) % limit;
}

static struct node *with_text(struct node *node, const char *text)
{
	node->text = text;
	return node;
}

static struct node *with_op(struct node *node, enum opcode op)
{
	node->op = op;
	return node;
}

static struct node *random_name(void)
{
	static const char *const names[] = { "a", "b2", "_c", "in_", "x$y" };

	return node_name(nowhere, PICK(names));
}

static struct node *random_string(void)
{
	char *bytes = arena_alloc(6);
	struct node *node = node_string(nowhere, bytes);

	for (size_t length = below(6); length; length--)
		bytes[node->number++] = (char)below(256);
	return node;
}

static struct node *random_leaf(void)
{
	static const int64_t numbers[] = { 0, 1, -1, 255, INT64_MAX, INT64_MIN };

	switch (below(6)) {
	case 0:
		return node_number(nowhere, PICK(numbers));
	case 1:
		return random_string();
	case 2:
		return with_text(node_new(NODE_TARGET, nowhere, 0), below(2) ? "$p" : "$$vars");
	case 3:
		return with_text(node_new(NODE_EMBEDDED, nowhere, 0), " 5 % 2 /* } */ ");
	default:
		return random_name();
	}
}

static struct node *random_expression(unsigned int depth);

static struct node *with_keys(struct node *node, unsigned int depth)
{
	for (size_t count = 1 + below(3); count; count--)
		vector_push(&node->kids, below(4) ? random_expression(depth)
						  : node_new(NODE_WILDCARD, nowhere, 0));
	return node;
}

static struct node *random_target(unsigned int depth)
{
	struct node *node = below(2) ? with_text(node_new(NODE_TARGET, nowhere, 0), "$p")
				     : node_call(nowhere, "g", 1, random_expression(depth));

	for (size_t steps = below(3); steps; steps--)
		node = below(2) ? with_text(node_new(NODE_MEMBER, nowhere, 1, node), "next")
				: node_new(NODE_INDEX, nowhere, 2, node, random_expression(depth));
	if (!below(3)) {
		node = node_new(NODE_PRETTY, nowhere, 1, node);
		node->number = 1 + (int64_t)below(2);
	}
	return below(3) ? node : node_new(NODE_ADDRESS, nowhere, 1, node);
}

static struct node *random_expression(unsigned int depth)
{
	static const enum opcode assignments[] = { OP_NONE,	  OP_ADD,	  OP_MODULO,
						   OP_SHIFT_LEFT, OP_CONCATENATE, OP_ACCUMULATE };

	if (!depth--)
		return random_leaf();

	struct node *first = random_expression(depth);
	struct node *second = random_expression(below(depth + 1));
	enum opcode unary = OP_PLUS + below(OP_POST_DECREMENT - OP_PLUS + 1);

	switch (below(11)) {
	case 0: /* The parser makes a negated literal a literal. */
		return first->kind == NODE_NUMBER
			       ? first
			       : with_op(node_new(NODE_UNARY, nowhere, 1, first), unary);
	case 1:
		return with_op(node_new(NODE_ASSIGN, nowhere, 2, first, second), PICK(assignments));
	case 2:
		return node_new(NODE_CONDITIONAL, nowhere, 3, first, second,
				random_expression(depth));
	case 3:
		return node_call(nowhere, "g", below(3), first, second);
	case 4:
		return with_keys(
			node_new(below(2) ? NODE_INDEX : NODE_IN, nowhere, 1, random_name()),
			depth);
	case 5:
		return node_binary(nowhere, OP_MATCH + below(2), first, random_string());
	case 6:
		return random_target(depth);
	case 7:
		return with_text(node_new(NODE_OPERATOR, nowhere, 1, first), "@defined");
	default:
		return node_binary(nowhere, OP_ADD + below(OP_NOT_EQUAL - OP_ADD + 1), first,
				   second);
	}
}

static struct node *optional_expression(void)
{
	return below(2) ? random_expression(1) : NULL;
}

static struct node *random_statement(unsigned int depth);

static struct node *random_block(unsigned int depth)
{
	struct node *block = node_new(NODE_BLOCK, nowhere, 0);

	for (size_t count = 1 + below(3); count; count--)
		vector_push(&block->kids, random_statement(depth));
	return block;
}

static struct node *random_foreach(unsigned int depth)
{
	struct node *base = below(2)
				    ? random_name()
				    : with_keys(node_new(NODE_INDEX, nowhere, 1, random_name()), 1);
	struct node *loop =
		node_new(NODE_FOREACH, nowhere, FOREACH_KEYS, below(2) ? random_name() : NULL, base,
			 optional_expression(), random_statement(depth));
	struct foreach_order *order = arena_new(struct foreach_order);
	size_t keys = 1 + below(3);

	for (size_t i = 0; i < keys; i++)
		vector_push(&loop->kids, random_name());
	order->direction = below(2) ? 1 : -1;
	order->column = below(keys + 1);
	order->aggregate = !order->column && below(2) ? "@sum" : NULL;
	loop->order = below(2) ? order : NULL;
	return loop;
}

static struct node *random_statement(unsigned int depth)
{
	switch (depth-- ? below(11) : below(4)) {
	case 0:
		return node_new(NODE_NEXT + below(3), nowhere, 0);
	case 1:
		return node_new(NODE_RETURN, nowhere, 1, optional_expression());
	case 2:
		return node_new(NODE_DELETE, nowhere, 1, random_expression(1));
	case 4:
		return random_block(depth);
	case 5:
		return node_new(NODE_IF, nowhere, 3, random_expression(2), random_statement(depth),
				NULL);
	case 6: /* Without the block, an "if" inside could take the "else". */
		return node_new(NODE_IF, nowhere, 3, random_expression(1),
				below(2) ? random_block(depth) : random_statement(0),
				random_statement(depth));
	case 7:
		return node_new(NODE_FOR, nowhere, 4, optional_expression(), optional_expression(),
				optional_expression(), random_statement(depth));
	case 8:
		return node_new(NODE_WHILE, nowhere, 2, random_expression(1),
				random_statement(depth));
	case 9:
		return random_foreach(depth);
	case 10:
		return node_new(NODE_TRY, nowhere, 3, random_block(depth),
				below(2) ? random_name() : NULL, random_block(depth));
	default:
		return random_expression(below(5));
	}
}

TEST(a_printed_tree_parses_to_the_same_tree)
{
	for (int round = 0; round < ROUND_TRIPS; round++) {
		AUTO_BUFFER struct buffer text = { 0 };
		struct node *tree = node_new(NODE_BLOCK, nowhere, 1, random_block(3));

		print_statement(&text, tree->kids.items[0], 0);
		if (!CHECK_TEXT(node_equal(node_clone(tree), parse_body(text.bytes)) ? ""
										     : text.bytes,
				""))
			return;
	}
}

TEST(definitions_print_as_they_were_written)
{
	static const char script[] = "%{ int c; %}\n"
				     "global a%[10]\n"
				     "private global b = -3\n"
				     "probe x = y(1) = z?, w(\"s\").*! if (b) {}, {\n  next;\n}\n"
				     "probe e += x {}\n"
				     "probe sys*.**, e {}\n"
				     "private function f:long (a:string, b):2 %{ %}\n"
				     "function g () @runtime(\"sp_g\", \"pure\")\n";
	AUTO_BUFFER struct buffer text = { 0 };
	const struct script *parsed = parse_text(script);

	if (!CHECK(parsed))
		return;
	print_script(&text, parsed);
	CHECK_TEXT(text.bytes, script);
}

TEST(any_run_of_tokens_gives_a_tree_or_an_error)
{
	static const char *const words[] = {
		"probe a {",
		"function f(a) {",
		"global",
		"private",
		"if (a)",
		"else",
		"foreach (",
		"try",
		"catch",
		"return",
		"in",
		"a",
		"$a",
		"@a",
		"@count",
		"@define a %(",
		"%( 1 == 1 %?",
		"%:",
		"%)",
		"{",
		"}",
		"}",
		"(",
		")",
		"[",
		"]",
		",",
		";",
		".",
		"*",
		"=",
		"+",
		"?",
		":",
		"->",
		"$",
		"1",
		"\"s\"",
		"\"",
		"\n",
		"$1",
	};
	AUTO_CLOSE int saved_stderr = dup(STDERR_FILENO);
	AUTO_CLOSE int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
	unsigned int inconsistent = 0;

	dup2(sink, STDERR_FILENO);
	for (int round = 0; round < TOKEN_SOUPS; round++) {
		AUTO_BUFFER struct buffer text = { 0 };
		unsigned int errors = diagnostic_error_count();

		buffer_puts(&text, words[below(2)]);
		for (size_t count = below(25); count; count--)
			buffer_printf(&text, " %s", PICK(words));

		bool has_tree = parse_text(text.bytes);

		inconsistent += has_tree == (diagnostic_error_count() > errors);
	}
	dup2(saved_stderr, STDERR_FILENO);
	CHECK_EQUAL(inconsistent, 0);
}
