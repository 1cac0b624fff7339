// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The syntax of POSIX extended regular expressions, over bytes. As in SystemTap, a backslash makes
 * any character literal, inside brackets too.
 */
#include "translator/regex/tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DEPTH_MAX 200
#define BYTE_VALUES 256

struct regex_parser {
	const char *pattern, *next;
	struct regex_tree *tree;
	struct error *error;
	int depth;
};

static const struct {
	const char *name;
	int (*has)(int byte);
} classes[] = {
	{ "[:alnum:]", isalnum }, { "[:alpha:]", isalpha }, { "[:blank:]", isblank },
	{ "[:cntrl:]", iscntrl }, { "[:digit:]", isdigit }, { "[:graph:]", isgraph },
	{ "[:lower:]", islower }, { "[:print:]", isprint }, { "[:punct:]", ispunct },
	{ "[:space:]", isspace }, { "[:upper:]", isupper }, { "[:xdigit:]", isxdigit },
};

/* Keeps the first error, and ends the input so that every loop stops. */
static void reject(struct regex_parser *parser, const char *place, const char *fault,
		   const char *remedy)
{
	if (!parser->error)
		parser->error =
			error_advise(error_new("%s at character %td of the regular expression",
					       fault, place - parser->pattern + 1),
				     "%s", remedy);
	parser->next += strlen(parser->next);
}

static bool take(struct regex_parser *parser, const char *text)
{
	if (strncmp(parser->next, text, strlen(text)) != 0)
		return false;
	parser->next += strlen(text);
	return true;
}

static struct regex_node *new_node(struct regex_node node)
{
	return arena_copy(&node, sizeof(node));
}

static struct regex_node *new_step(enum sp_regex_operation operation, size_t operand)
{
	return new_node((struct regex_node){ .kind = REGEX_STEP, .step = { operation, operand } });
}

static int parse_byte(struct regex_parser *parser)
{
	if (take(parser, "\\") && !*parser->next)
		reject(parser, parser->next - 1, "nothing follows the backslash",
		       "write \"\\\\\\\\\" to match a backslash");
	return *parser->next ? (unsigned char)*parser->next++ : 0;
}

static void add_byte(struct sp_byte_set *set, int byte)
{
	set->bits[byte / 64] |= 1ULL << byte % 64;
}

static void parse_class(struct regex_parser *parser, struct sp_byte_set *set)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++) {
		if (!take(parser, classes[i].name))
			continue;
		for (int byte = 0; byte < BYTE_VALUES; byte++)
			if (isascii(byte) && classes[i].has(byte))
				add_byte(set, byte);
		return;
	}
	reject(parser, parser->next, "unknown character class",
	       "the classes are those of POSIX, such as [:alpha:], [:digit:] and [:space:]");
}

static void parse_range(struct regex_parser *parser, struct sp_byte_set *set)
{
	const char *start = parser->next;
	int first = parse_byte(parser), last = first;

	if (parser->next[0] == '-' && parser->next[1] && parser->next[1] != ']') {
		parser->next++;
		last = parse_byte(parser);
	}
	if (last < first)
		reject(parser, start, "backward range", "put the lower character first");
	for (int byte = first; byte <= last; byte++)
		add_byte(set, byte);
}

static struct regex_node *parse_set(struct regex_parser *parser, const char *opening)
{
	bool negated = take(parser, "^");
	struct sp_byte_set set = { 0 };

	do {
		if (!strncmp(parser->next, "[:", 2))
			parse_class(parser, &set);
		else
			parse_range(parser, &set);
	} while (*parser->next && *parser->next != ']');
	if (!take(parser, "]"))
		reject(parser, opening, "unclosed '['", "write \"\\\\[\" to match a bracket");
	for (size_t i = 0; negated && i < COUNT_OF(set.bits); i++)
		set.bits[i] = ~set.bits[i];
	if (parser->tree->sets.count == SP_REGEX_STEPS_MAX)
		reject(parser, opening, "too many sets", "match the parts one after another");
	vector_push(&parser->tree->sets, set);
	return new_step(SP_REGEX_SET, parser->tree->sets.count - 1);
}

static void descend(struct regex_parser *parser, const char *place)
{
	if (++parser->depth > DEPTH_MAX)
		reject(parser, place, "nesting is too deep",
		       "use fewer parentheses and repetitions");
}

static struct regex_node *parse_choice(struct regex_parser *parser);

static struct regex_node *parse_group(struct regex_parser *parser, const char *opening)
{
	bool captures = !take(parser, "?:");
	struct regex_node group = { .kind = REGEX_GROUP, .group = parser->tree->group_count };

	parser->tree->group_count += captures;
	descend(parser, opening);
	if (group.group == SP_REGEX_STEPS_MAX)
		reject(parser, opening, "too many groups", "match the parts one after another");
	group.child = parse_choice(parser);
	if (!take(parser, ")"))
		reject(parser, opening, "unclosed '('", "write \"\\\\(\" to match a parenthesis");
	return captures ? new_node(group) : group.child;
}

static bool is_at_repetition(const struct regex_parser *parser)
{
	return *parser->next && strchr("*+?{", *parser->next);
}

static struct regex_node *parse_atom(struct regex_parser *parser)
{
	const char *start = parser->next;

	if (take(parser, "("))
		return parse_group(parser, start);
	if (take(parser, "["))
		return parse_set(parser, start);
	if (take(parser, "."))
		return new_step(SP_REGEX_ANY, 0);
	if (take(parser, "^"))
		return new_step(SP_REGEX_START, 0);
	if (take(parser, "$"))
		return new_step(SP_REGEX_END, 0);
	if (is_at_repetition(parser))
		reject(parser, start, "nothing to repeat",
		       "\".*\" matches any text, and \"\\\\*\" a star");
	return new_step(SP_REGEX_BYTE, parse_byte(parser));
}

static int parse_count(struct regex_parser *parser, int if_absent)
{
	unsigned long count;
	char *end;

	if (!isdigit((unsigned char)*parser->next))
		return if_absent;
	count = strtoul(parser->next, &end, 10);
	parser->next = end;
	return count < SP_REGEX_STEPS_MAX ? (int)count : SP_REGEX_STEPS_MAX;
}

static void parse_bounds(struct regex_parser *parser, struct regex_node *repetition)
{
	const char *opening = parser->next - 1;

	repetition->least = repetition->most = parse_count(parser, 0);
	if (take(parser, ","))
		repetition->most = parse_count(parser, REGEX_UNBOUNDED);
	if (parser->next == opening + 1 || !take(parser, "}") ||
	    (repetition->most != REGEX_UNBOUNDED && repetition->most < repetition->least))
		reject(parser, opening, "invalid repetition",
		       "write {COUNT}, {LEAST,} or {LEAST,MOST}, or \"\\\\{\" to match a brace");
}

static struct regex_node *parse_repeated(struct regex_parser *parser)
{
	int depth = parser->depth;
	bool is_anchor = strchr("^$", *parser->next);
	struct regex_node *node = parse_atom(parser);

	if (is_anchor && is_at_repetition(parser))
		reject(parser, parser->next, "an anchor is repeated", "\".*\" matches any text");
	while (is_at_repetition(parser)) {
		char symbol = *parser->next++;

		node = new_node((struct regex_node){
			.kind = REGEX_REPETITION,
			.child = node,
			.least = symbol == '+',
			.most = symbol == '?' ? 1 : REGEX_UNBOUNDED,
		});
		descend(parser, parser->next - 1);
		if (symbol == '{')
			parse_bounds(parser, node);
	}
	parser->depth = depth;
	return node;
}

static struct regex_node *parse_sequence(struct regex_parser *parser)
{
	struct regex_node sequence = { .kind = REGEX_SEQUENCE }, **end = &sequence.child;

	while (*parser->next && *parser->next != '|' && *parser->next != ')') {
		*end = parse_repeated(parser);
		end = &(*end)->sibling;
	}
	return new_node(sequence);
}

static struct regex_node *parse_choice(struct regex_parser *parser)
{
	struct regex_node choice = { .kind = REGEX_CHOICE }, **end = &choice.child;

	do {
		*end = parse_sequence(parser);
		end = &(*end)->sibling;
	} while (take(parser, "|"));
	return new_node(choice);
}

struct error *regex_parse(const char *pattern, struct regex_tree *tree)
{
	struct regex_parser parser = { .pattern = pattern, .next = pattern, .tree = tree };

	*tree = (struct regex_tree){ .group_count = 1 };
	tree->root = parse_choice(&parser);
	if (*parser.next)
		reject(&parser, parser.next, "unmatched ')'",
		       "write \"\\\\)\" to match a parenthesis");
	return parser.error;
}
