/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts a source into tokens. It reports nothing: a fault is a token of its own. */

%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit warn
%option extra-type="struct lexer *"

%{
#include <string.h>

#include "translator/syntax/token.h"

#define YY_DECL static int scan(yyscan_t yyscanner)
#define YY_USER_ACTION claim_text(yyextra, yyleng);
#define OPERATOR(kind, opcode) return (yyextra->token.op = (opcode), (kind))

static void claim_text(struct lexer *lexer, uint32_t length)
{
	lexer->token.span.offset = lexer->offset;
	lexer->token.span.length = length;
	lexer->token.text = lexer->source->text + lexer->offset;
	lexer->token.length = length;
	lexer->offset += length;
}

static void skip_space(struct token *token)
{
	token->follows_space = true;
	if (memchr(token->text, '\n', token->length))
		token->starts_line = true;
}

static int invalid(struct token *token, uint32_t marked_length, const char *problem)
{
	token->span.length = marked_length;
	token->text = problem;
	token->length = strlen(problem);
	return TOKEN_INVALID;
}
%}

WORD		[A-Za-z0-9_$]
STRING_START	\"([^"\\\n]|\\(.|\r?\n))*
COMMENT_START	"/*"([^*]|\*+[^*/])*
C_START		"%{"([^%]|%+[^%}])*

%%

[ \t\r\n\f\v]+			|
("#"|"//").*			|
{COMMENT_START}\*+"/"		skip_space(&yyextra->token);
{COMMENT_START}\**		return TOKEN_OPEN_COMMENT;
{C_START}%+"}"			return TOKEN_EMBEDDED;
{C_START}%*			return invalid(&yyextra->token, 2, "this embedded C has no closing '%}'");
{STRING_START}\"		return TOKEN_STRING;
{STRING_START}			return invalid(&yyextra->token, yyleng, "this string has no closing quote on its line");
[0-9][A-Za-z0-9]*		return TOKEN_NUMBER;

"break"				return TOKEN_BREAK;
"catch"				return TOKEN_CATCH;
"continue"			return TOKEN_CONTINUE;
"delete"			return TOKEN_DELETE;
"else"				return TOKEN_ELSE;
"for"				return TOKEN_FOR;
"foreach"			return TOKEN_FOREACH;
"function"			return TOKEN_FUNCTION;
"global"			return TOKEN_GLOBAL;
"if"				return TOKEN_IF;
"in"				return TOKEN_IN;
"limit"				return TOKEN_LIMIT;
"long"				return TOKEN_LONG;
"next"				return TOKEN_NEXT;
"private"			return TOKEN_PRIVATE;
"probe"				return TOKEN_PROBE;
"return"			return TOKEN_RETURN;
"string"			return TOKEN_STRING_TYPE;
"try"				return TOKEN_TRY;
"while"				return TOKEN_WHILE;

[$@]"#"				|
"$"[0-9]+([A-Za-z_]{WORD}*)?	|
"@"[0-9]+			return TOKEN_ARGUMENT;
"@errno"			return TOKEN_ERRNO;
"$"|"$$"			return TOKEN_DOLLARS;
"$"[A-Za-z_$]{WORD}*		return TOKEN_TARGET;
"@"([A-Za-z_$]{WORD}*)?		return TOKEN_AT_WORD;
[A-Za-z_]{WORD}*		return TOKEN_NAME;

"%("				return TOKEN_PP_IF;
"%?"				return TOKEN_PP_THEN;
"%:"				return TOKEN_PP_ELSE;
"%)"				return TOKEN_PP_END;

"="				OPERATOR('=', OP_NONE);
"+="				OPERATOR(TOKEN_ADD_ASSIGN, OP_ADD);
"-="				OPERATOR(TOKEN_ASSIGN, OP_SUBTRACT);
"*="				OPERATOR(TOKEN_ASSIGN, OP_MULTIPLY);
"/="				OPERATOR(TOKEN_ASSIGN, OP_DIVIDE);
"%="				OPERATOR(TOKEN_ASSIGN, OP_MODULO);
"<<="				OPERATOR(TOKEN_ASSIGN, OP_SHIFT_LEFT);
">>="				OPERATOR(TOKEN_ASSIGN, OP_SHIFT_RIGHT);
"&="				OPERATOR(TOKEN_ASSIGN, OP_BIT_AND);
"|="				OPERATOR(TOKEN_ASSIGN, OP_BIT_OR);
"^="				OPERATOR(TOKEN_ASSIGN, OP_BIT_XOR);
".="				OPERATOR(TOKEN_ASSIGN, OP_CONCATENATE);
"<<<"				OPERATOR(TOKEN_ASSIGN, OP_ACCUMULATE);
"||"				OPERATOR(TOKEN_OR, OP_OR);
"&&"				OPERATOR(TOKEN_AND, OP_AND);
"|"				OPERATOR('|', OP_BIT_OR);
"^"				OPERATOR('^', OP_BIT_XOR);
"&"				OPERATOR('&', OP_BIT_AND);
"=~"				OPERATOR(TOKEN_MATCH, OP_MATCH);
"!~"				OPERATOR(TOKEN_MATCH, OP_NOT_MATCH);
"<"				OPERATOR(TOKEN_COMPARE, OP_LESS);
"<="				OPERATOR(TOKEN_COMPARE, OP_LESS_EQUAL);
">"				OPERATOR(TOKEN_COMPARE, OP_GREATER);
">="				OPERATOR(TOKEN_COMPARE, OP_GREATER_EQUAL);
"=="				OPERATOR(TOKEN_COMPARE, OP_EQUAL);
"!="				OPERATOR(TOKEN_COMPARE, OP_NOT_EQUAL);
"<<"				OPERATOR(TOKEN_SHIFT, OP_SHIFT_LEFT);
">>"				OPERATOR(TOKEN_SHIFT, OP_SHIFT_RIGHT);
">>>"				OPERATOR(TOKEN_SHIFT, OP_SHIFT_RIGHT_UNSIGNED);
"."				OPERATOR('.', OP_CONCATENATE);
"+"				OPERATOR('+', OP_ADD);
"-"				OPERATOR('-', OP_SUBTRACT);
"*"				OPERATOR('*', OP_MULTIPLY);
"/"				OPERATOR('/', OP_DIVIDE);
"%"				OPERATOR('%', OP_MODULO);
"++"				OPERATOR(TOKEN_INCREMENT, OP_PRE_INCREMENT);
"--"				OPERATOR(TOKEN_INCREMENT, OP_PRE_DECREMENT);
"->"				return TOKEN_ARROW;
"~"				return TOKEN_COMPLEMENT;
[][(){},;:?!]			return yytext[0];

\xe2\x80[\x98\x99\x9c\x9d]	return invalid(&yyextra->token, yyleng, "a typographic quote is not a plain '\"'");
\xc2\xa0			return invalid(&yyextra->token, yyleng, "a no-break space is not a plain space");
'([^'\n]*')?			return invalid(&yyextra->token, yyleng, "strings take double quotes, and there are no character literals");
[\x80-\xff]+|.			return invalid(&yyextra->token, yyleng, "this character has no meaning outside a string or a comment");

<<EOF>>				claim_text(yyextra, 0); return TOKEN_END;

%%

void lexer_open(struct lexer *lexer, const struct source *source)
{
	*lexer = (struct lexer){ .source = source };
	if (yylex_init_extra(lexer, &lexer->scanner))
		out_of_memory();
	yy_scan_bytes(source->text, (int)source->length, lexer->scanner);
}

const struct token *lexer_next(struct lexer *lexer)
{
	lexer->token = (struct token){ .span.source = lexer->source, .starts_line = !lexer->offset };
	lexer->token.kind = scan(lexer->scanner);
	return &lexer->token;
}

void lexer_close(struct lexer *lexer)
{
	yylex_destroy(lexer->scanner);
}
