/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SystemTap's grammar. Actions only build nodes; check.c then refuses what is well formed but not
 * allowed. Semicolons are optional, so wherever a token could either continue a statement or
 * start the next one, it continues: such rules are marked GREEDY.
 */

%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define parse.error custom
%define parse.lac full
%param {struct parser *parser}
%expect 0

%code requires {
#include "translator/syntax/ast.h"

struct parser;
struct token;
}

%union {
	const struct token *token;
	bool flag;
	int direction;
	int64_t number;
	enum value_type type;
	struct probe *probe;
	struct function *function;
	struct parameter parameter;
	point_list points;
	struct node *node;
	node_list nodes;
}

%code {
#include "translator/syntax/actions.h"

/* Bison counts errors in a variable that only the actions could read. */
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

/* No construct holds more than eight slots for each level that it nests. */
#define YYMAXDEPTH (8 * MAX_NESTING)

static int grammar_lex(GRAMMAR_STYPE *value, struct parser *parser)
{
	value->token = parser_next_token(parser);
	return value->token->kind;
}

/* Syntax errors go to yyreport_syntax_error(), so this is called only for a full stack. */
static void grammar_error(struct parser *parser, UNUSED const char *message)
{
	parser_overflow(parser);
}
}

%token END 0 "the end of the script"
/* Keywords, from first to last; token.c relies on their being together. */
%token <token>
	BREAK "'break'" CATCH "'catch'" CONTINUE "'continue'" DELETE "'delete'" ELSE "'else'"
	FOR "'for'" FOREACH "'foreach'" FUNCTION "'function'" GLOBAL "'global'" IF "'if'" IN "'in'"
	LIMIT "'limit'" LONG "'long'" NEXT "'next'" PRIVATE "'private'" PROBE "'probe'"
	RETURN "'return'" STRING_TYPE "'string'" TRY "'try'" WHILE "'while'"
%token <token>
	NAME "a name" TARGET "a $variable" AT_WORD "an @operator" ERRNO DOLLARS "'$'"
	NUMBER "a number" STRING "a string" EMBEDDED "embedded C"
	ADD_ASSIGN "'+='" ASSIGN OR AND MATCH COMPARE SHIFT INCREMENT ARROW "'->'" COMPLEMENT
	'=' '?' '|' '^' '&' '.' '+' '-' '*' '/' '%' '!' '[' '{' ';'
/* Made by feed.c from the words of a probe point, after "->", and after an error. */
%token <token> COMPONENT "a probe point" MEMBER "the name of a member" RESUME
/* These never fit: the preprocessor removes those that are in order. */
%token INVALID OPEN_COMMENT ARGUMENT PP_IF PP_THEN PP_ELSE PP_END

%precedence GREEDY
%precedence ELSE ';' '(' '[' '+' '-' '&' INCREMENT STRING DOLLARS

%type <flag> privacy wrapping
%type <direction> direction
%type <number> priority
%type <type> type
%type <token> identifier function_name alias_sign assignment_operator product_operator
%type <probe> alias
%type <function> parameters parameter_list
%type <parameter> parameter
%type <points> points point path step
%type <node> size initial function_body condition literal number string block statements
%type <node> statement simple_statement catch_name optional_expression
%type <node> loop loop_keys key_names loop_base loop_limit sorted_name
%type <node> expression choice disjunction conjunction bit_or bit_xor bit_and membership
%type <node> indexable test comparison shift concatenation sum product unary increment
%type <node> reference access value operator member_key key
%type <nodes> member_keys keys arguments argument_list

%%

script:
	%empty
|	script probe
|	script function
|	script globals
|	script globals ';'
|	script EMBEDDED			{ vector_push(&parser->script->embedded, make_embedded($2)); }
;

identifier: NAME | TARGET ;

/* Globals */

globals:
	privacy GLOBAL identifier wrapping size initial	{ add_global(parser, $1, $3, $4, $5, $6); }
|	PRIVATE identifier wrapping size initial	{ add_global(parser, true, $2, $3, $4, $5); }
|	globals ',' identifier wrapping size initial
		{ add_global(parser, last_global_is_private(parser), $3, $4, $5, $6); }
;
privacy:	%empty { $$ = false; } | PRIVATE { $$ = true; } ;
wrapping:	%empty { $$ = false; } | '%' { $$ = true; } ;
size:		%empty { $$ = NULL; } | '[' number ']' { $$ = $2; } ;
initial:	%empty { $$ = NULL; } | '=' literal { $$ = $2; } ;

literal: number | string ;
number:
	NUMBER				{ $$ = token_literal($1); }
|	'-' NUMBER			{ $$ = make_negative_literal($2); }
;
string:
	STRING				{ $$ = token_literal($1); }
|	string STRING			{ $$ = join_strings(parser, $1, token_literal($2)); }
;

/* Functions */

function:
	privacy FUNCTION function_name type '(' parameters ')' priority function_body
		{ add_function(parser, $6, $1, $3, $4, $8, $9); }
;
function_name: identifier | STRING_TYPE | LONG ;
type:
	%empty				{ $$ = TYPE_UNKNOWN; }
|	':' LONG			{ $$ = TYPE_LONG; }
|	':' STRING_TYPE			{ $$ = TYPE_STRING; }
;
parameters:
	parameter_list
|	parameter_list parameter	{ $$ = add_parameter($1, $2); }
;
parameter_list:
	%empty				{ $$ = arena_new(struct function); }
|	parameter_list parameter ','	{ $$ = add_parameter($1, $2); }
;
parameter: identifier type		{ $$ = (struct parameter){ token_text($1), $2, $1->span }; } ;
priority:	%empty { $$ = default_priority(parser->script->source); } | ':' number { $$ = checked_priority($2); } ;
function_body:	block | operator | EMBEDDED { $$ = make_embedded($1); } ;

/* Probes and aliases */

probe:
	PROBE points block		{ add_probe(parser, $1, arena_new(struct probe), $2, $3, NULL); }
|	PROBE alias points block	{ add_probe(parser, $1, $2, $3, $4, NULL); }
|	PROBE alias points block ',' block { add_probe(parser, $1, $2, $3, $4, $6); }
;
alias:
	points alias_sign		{ $$ = name_alias(arena_new(struct probe), $1, $2); }
|	alias points alias_sign		{ $$ = name_alias($1, $2, $3); }
;
alias_sign: '=' | ADD_ASSIGN ;
points:
	point
|	points ',' point		{ $$ = join_points($1, $3); }
;
point:
	path condition			{ $$ = qualify_points($1, NULL, $2); }
|	path '?' condition		{ $$ = qualify_points($1, $2, $3); }
|	path '!' condition		{ $$ = qualify_points($1, $2, $3); }
;
condition:	%empty { $$ = NULL; } | IF '(' expression ')' { $$ = $3; } ;
path:
	step
|	path '.' step			{ $$ = extend_points(parser, $1, $3); }
;
step:
	COMPONENT			{ $$ = make_point($1, NULL); }
|	COMPONENT '(' literal ')'	{ $$ = make_point($1, $3); }
|	'{' points '}'			{ $$ = brace_points($2); }
;

/* Statements */

block: '{' statements '}'		{ $$ = $2; $$->span = $1->span; } ;
statements:
	%empty				{ $$ = node_new(NODE_BLOCK, (struct span){ 0 }, 0); }
|	statements statement		{ $$ = append_statement($1, $2); }
|	statements error RESUME		{ $$ = $1; yyerrok; }
;
statement:
	';'				{ $$ = node_new(NODE_BLOCK, $1->span, 0); }
|	block
|	simple_statement %prec GREEDY
|	simple_statement ';'
|	RETURN ';'			{ $$ = node_new(NODE_RETURN, $1->span, 1, NULL); }
|	IF '(' expression ')' statement %prec GREEDY
		{ $$ = node_new(NODE_IF, $1->span, 3, $3, $5, NULL); }
|	IF '(' expression ')' statement ELSE statement
		{ $$ = node_new(NODE_IF, $1->span, 3, $3, $5, $7); }
|	WHILE '(' expression ')' statement
		{ $$ = node_new(NODE_WHILE, $1->span, 2, $3, $5); }
|	FOR '(' optional_expression ';' optional_expression ';' optional_expression ')' statement
		{ $$ = node_new(NODE_FOR, $1->span, 4, $3, $5, $7, $9); }
|	FOREACH '(' loop loop_limit ')' statement
		{ $$ = finish_foreach($1, $3, $4, $6); }
|	TRY block CATCH catch_name block
		{ $$ = node_new(NODE_TRY, $1->span, 3, $2, $4, $5); }
;
simple_statement:
	expression
|	DELETE expression		{ $$ = node_new(NODE_DELETE, $1->span, 1, $2); }
|	RETURN expression		{ $$ = node_new(NODE_RETURN, $1->span, 1, $2); }
|	NEXT				{ $$ = node_new(NODE_NEXT, $1->span, 0); }
|	BREAK				{ $$ = node_new(NODE_BREAK, $1->span, 0); }
|	CONTINUE			{ $$ = node_new(NODE_CONTINUE, $1->span, 0); }
;
optional_expression:	%empty { $$ = NULL; } | expression ;
catch_name:		%empty { $$ = NULL; } | '(' identifier ')' { $$ = make_name($2); } ;

loop:
	loop_keys IN loop_base direction	{ $$ = loop_over($1, $3, NULL, $4); }
|	loop_keys IN loop_base AT_WORD direction { $$ = loop_over($1, $3, $4, $5); }
;
loop_keys:
	sorted_name			{ $$ = loop_add_key(NULL, $1); }
|	'[' key_names ']'		{ $$ = $2; }
|	sorted_name '=' sorted_name	{ $$ = loop_bind_value(loop_add_key(NULL, $3), $1); }
|	sorted_name '=' '[' key_names ']' { $$ = loop_bind_value($4, $1); }
;
key_names:
	sorted_name			{ $$ = loop_add_key(NULL, $1); }
|	key_names ',' sorted_name	{ $$ = loop_add_key($1, $3); }
;
sorted_name: identifier direction	{ $$ = make_name($1); $$->number = $2; } ;
direction:	%empty { $$ = 0; } | '+' { $$ = 1; } | '-' { $$ = -1; } ;
loop_base:	indexable | indexable '[' keys ']' { $$ = make_keyed(NODE_INDEX, $1->span, $1, $3); } ;
loop_limit:	%empty { $$ = NULL; } | LIMIT expression { $$ = $2; } ;

/* Expressions, from the loosest binding to the tightest */

expression:
	choice
|	choice assignment_operator expression	{ $$ = make_assignment(parser, $1, $2, $3); }
;
choice:
	disjunction
|	disjunction '?' expression ':' choice
		{ $$ = node_new(NODE_CONDITIONAL, $2->span, 3, $1, $3, $5); }
;
assignment_operator: '=' | ADD_ASSIGN | ASSIGN ;
disjunction:	conjunction | disjunction OR conjunction { $$ = make_binary($1, $2, $3); } ;
conjunction:	bit_or | conjunction AND bit_or		{ $$ = make_binary($1, $2, $3); } ;
bit_or:		bit_xor | bit_or '|' bit_xor		{ $$ = make_binary($1, $2, $3); } ;
bit_xor:
	bit_and %prec GREEDY
|	bit_xor '^' bit_and %prec GREEDY	{ $$ = make_binary($1, $2, $3); }
;
bit_and:	membership | bit_and '&' membership	{ $$ = make_binary($1, $2, $3); } ;
membership:
	test
|	test IN indexable		{ $$ = node_new(NODE_IN, $2->span, 2, $3, $1); }
|	'[' member_keys ']'		{ $$ = lone_key($1, $2); }
|	'[' member_keys ']' IN indexable { $$ = make_keyed(NODE_IN, $4->span, $5, $2); }
;
member_keys:
	member_key			{ $$ = append_node((node_list){ 0 }, $1); }
|	member_keys ',' member_key	{ $$ = append_node($1, $3); }
;
member_key:	test | '*' { $$ = node_new(NODE_WILDCARD, $1->span, 0); } ;
indexable:	identifier { $$ = make_name($1); } | operator ;
test:
	comparison
|	shift MATCH string %prec GREEDY		{ $$ = make_binary($1, $2, $3); }
;
comparison:	shift | comparison COMPARE shift	{ $$ = make_binary($1, $2, $3); } ;
shift:		concatenation | shift SHIFT concatenation { $$ = make_binary($1, $2, $3); } ;
concatenation:
	sum %prec GREEDY
|	concatenation '.' sum %prec GREEDY	{ $$ = make_binary($1, $2, $3); }
;
sum:
	product
|	sum '+' product			{ $$ = make_binary($1, $2, $3); }
|	sum '-' product			{ $$ = make_binary($1, $2, $3); }
;
product:	unary | product product_operator unary	{ $$ = make_binary($1, $2, $3); } ;
product_operator: '*' | '/' | '%' ;
unary:
	increment
|	'+' unary			{ $$ = make_unary($1, OP_PLUS, $2); }
|	'-' unary			{ $$ = make_unary($1, OP_NEGATE, $2); }
|	'!' unary			{ $$ = make_unary($1, OP_NOT, $2); }
|	COMPLEMENT unary			{ $$ = make_unary($1, OP_COMPLEMENT, $2); }
;
increment:
	reference %prec GREEDY
|	INCREMENT reference		{ $$ = make_unary($1, $1->op, $2); }
|	reference INCREMENT		{ $$ = make_postfix($1, $2); }
;
reference:
	access %prec GREEDY
|	'&' access %prec GREEDY		{ $$ = node_new(NODE_ADDRESS, $1->span, 1, $2); }
;
access:
	value
|	access ARROW MEMBER		{ $$ = make_member($1, $3); }
|	access '[' keys ']'		{ $$ = make_keyed(NODE_INDEX, $1->span, $1, $3); }
|	access DOLLARS			{ $$ = make_pretty($1, $2->span, $2->length); }
;
value:
	NUMBER				{ $$ = token_literal($1); }
|	string %prec GREEDY
|	NAME %prec GREEDY		{ $$ = make_variable($1); }
|	NAME '(' arguments ')'		{ $$ = make_call(NODE_CALL, $1, $3); }
|	TARGET				{ $$ = make_target($1); }
|	DOLLARS				{ $$ = make_target($1); }
|	ERRNO				{ $$ = make_call(NODE_OPERATOR, $1, (node_list){ 0 }); }
|	EMBEDDED			{ $$ = make_embedded($1); }
|	operator
|	'(' expression ')'		{ $$ = $2; }
;
operator:	AT_WORD '(' arguments ')' { $$ = make_call(NODE_OPERATOR, $1, $3); } ;
arguments:	%empty { $$ = (node_list){ 0 }; } | argument_list ;
argument_list:
	expression			{ $$ = append_node((node_list){ 0 }, $1); }
|	argument_list ',' expression	{ $$ = append_node($1, $3); }
;
keys:
	key				{ $$ = append_node((node_list){ 0 }, $1); }
|	keys ',' key			{ $$ = append_node($1, $3); }
;
key:		expression | '*' { $$ = node_new(NODE_WILDCARD, $1->span, 0); } ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser)
{
	yysymbol_kind_t symbols[YYNTOKENS];
	int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
	struct expectation expected = { 0 };

	for (int i = 0; i < count; i++) {
		expected.statement |= symbols[i] == YYSYMBOL_WHILE;
		expected.expression |= symbols[i] == YYSYMBOL_COMPLEMENT;
		expected.infix |= symbols[i] == YYSYMBOL_OR;
		expected.definition |= symbols[i] == YYSYMBOL_PROBE;
		vector_push(&expected.names, yysymbol_name(symbols[i]));
	}
	parser_syntax_error(parser, &expected);
	return 0;
}
