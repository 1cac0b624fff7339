// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the preprocessor and the grammar over a source, and carries on after syntax errors. */
#include "lib/util/text.h"
#include "translator/syntax/parser.h"
#include "translator/syntax/preprocess.h"

#define MAX_SYNTAX_ERRORS 30

static int kind_at(const struct parser *parser, size_t index)
{
	return parser->tokens.items[index]->kind;
}

static bool starts_definition(const struct token *token)
{
	return token->kind == TOKEN_PROBE || token->kind == TOKEN_FUNCTION ||
	       token->kind == TOKEN_GLOBAL || token->kind == TOKEN_PRIVATE;
}

const struct token *parser_next_token(struct parser *parser)
{
	static const struct token resume = { .kind = TOKEN_RESUME };
	static const struct token end = { .kind = TOKEN_END };

	if (parser->recovery == RECOVERY_DEFINITION || parser->next == parser->tokens.count)
		return &end;
	if (parser->recovery == RECOVERY_STATEMENT) {
		parser->recovery = RECOVERY_NONE;
		return &resume;
	}
	return parser->tokens.items[parser->next++];
}

void parser_overflow(struct parser *parser)
{
	diagnostic_report(nesting_problem(parser->tokens.items[parser->next - 1]->span));
	parser->recovery = RECOVERY_NONE;
}

/* A keyword that is misused as a variable does not end the definition around it. */
bool begins_next_definition(const struct parser *parser, size_t index)
{
	if (!starts_definition(parser->tokens.items[index]))
		return kind_at(parser, index) == TOKEN_END;

	const struct token *following = parser->tokens.items[index + 1];

	return token_is_word(following) || following->kind == TOKEN_COMPONENT;
}

/* How many brackets are open at `at` in its statement; SIZE_MAX if it is in no block. */
static size_t open_brackets(const struct parser *parser, size_t at)
{
	size_t braces = 0;
	size_t brackets = 0;
	bool in_alternatives = false;

	for (size_t index = at; index-- > parser->definition_start;) {
		int kind = kind_at(parser, index);

		in_alternatives |= kind == TOKEN_COMPONENT;
		if (kind == '{' && !braces)
			return in_alternatives ? SIZE_MAX : brackets;
		braces += (kind == '}') - (kind == '{');
		brackets += (kind == '(' || kind == '[') - (kind == ')' || kind == ']');
	}
	return SIZE_MAX;
}

static bool can_resume_at(const struct token *token, long brackets)
{
	switch (token->kind) {
	case '{':
	case '}':
		return true;
	case TOKEN_IF:
	case TOKEN_FOR:
	case TOKEN_FOREACH:
	case TOKEN_WHILE:
	case TOKEN_RETURN:
	case TOKEN_DELETE:
	case TOKEN_TRY:
		return token->starts_line;
	case TOKEN_NAME:
		return token->starts_line && brackets <= 0;
	default:
		return token->kind == ';' && brackets <= 0;
	}
}

static void skip_after_error(struct parser *parser, size_t at)
{
	size_t open = open_brackets(parser, at);
	bool in_block = open != SIZE_MAX;
	long brackets = (long)open;
	size_t index = at;

	for (; kind_at(parser, index) != TOKEN_END; index++) {
		int kind = kind_at(parser, index);
		bool has_moved = index > parser->start;

		if (has_moved && begins_next_definition(parser, index))
			break;
		if (has_moved && in_block && can_resume_at(parser->tokens.items[index], brackets)) {
			parser->recovery = RECOVERY_STATEMENT;
			break;
		}
		brackets += (kind == '(' || kind == '[') - (kind == ')' || kind == ']');
	}
	if (parser->recovery == RECOVERY_NONE)
		parser->recovery = RECOVERY_DEFINITION;
	parser->start = index;
	parser->next = index;
}

/* Skipping may have taken the "if" that an "else" belongs to, or a brace. */
static bool may_follow_from_skipping(const struct parser *parser, size_t at)
{
	int kind = kind_at(parser, at);

	return parser->start && (kind == TOKEN_ELSE || kind == TOKEN_CATCH);
}

/*
 * A bpftrace program starts with "BEGIN {", or with a provider and a colon. stap -l puts "probe"
 * before that.
 */
static bool starts_like_bpftrace(const char *text)
{
	const bool has_keyword = starts_with(text, "probe ");

	if (has_keyword)
		text += strlen("probe ");

	const size_t length = identifier_length(text);
	const char *word = arena_strndup(text, length);

	if (!has_keyword && (!strcmp(word, "BEGIN") || !strcmp(word, "END")))
		return text[length + strspn(text + length, " \t\n")] == '{';
	return length && text[length] == ':';
}

static const char *skip_comments(const char *text)
{
	for (;;) {
		text += strspn(text, " \t\r\n");
		if (*text == '#' || starts_with(text, "//"))
			text = next_line(text);
		else if (starts_with(text, "/*") && strstr(text + 2, "*/"))
			text = strstr(text + 2, "*/") + 2;
		else
			return text;
	}
}

/* Any other complaint about such a program would mislead. */
static bool refuse_bpftrace(const struct source *source)
{
	const char *text = skip_comments(source->text);

	if (!starts_like_bpftrace(text))
		return false;

	struct span span = { source, text - source->text, strcspn(text, "{\r\n"), NULL };

	diagnostic_report(diagnostic_hint(
		diagnostic_new(PARSE_ERROR, "syntax", span, "this looks like bpftrace's language"),
		"bpftrace.md, in Spile's documentation, gives its probes and one-liners in SystemTap's"));
	return true;
}

void parser_syntax_error(struct parser *parser, const struct expectation *expected)
{
	size_t at = parser->next - 1;

	if (!may_follow_from_skipping(parser, at))
		diagnostic_report(explain_syntax_error(parser, at, expected));
	skip_after_error(parser, at);
	if (++parser->syntax_errors > MAX_SYNTAX_ERRORS) {
		parser->next = parser->tokens.count - 1;
		parser->recovery = RECOVERY_DEFINITION;
	}
}

struct script *parse_source(struct session *session, const struct source *source)
{
	if (refuse_bpftrace(source))
		return NULL;

	unsigned int errors = diagnostic_error_count();
	token_list tokens = { 0 };
	struct diagnostic *problem =
		preprocess(session, source, &(struct name_table){ 0 }, &tokens);

	if (problem) {
		diagnostic_report(problem);
		return NULL;
	}

	struct parser parser = { .session = session,
				 .script = arena_new(struct script),
				 .tokens = classify_tokens(&tokens, source) };
	bool has_failed = false;

	parser.script->source = source;
	do {
		parser.recovery = RECOVERY_NONE;
		parser.definition_start = parser.next;
		has_failed |= grammar_parse(&parser) != 0;
	} while (parser.recovery == RECOVERY_DEFINITION);
	check_script(parser.script);
	return has_failed || diagnostic_error_count() > errors ? NULL : parser.script;
}
