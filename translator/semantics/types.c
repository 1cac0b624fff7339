// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Type inference by unification, in one walk. A node's type is what is known when the walk passes
 * it, so a second walk over the same code leaves every node with its final type.
 */
#include "lib/util/text.h"
#include "translator/probes/syscall_table.h"
#include "translator/semantics/builtins.h"
#include "translator/semantics/checks.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

static struct type_slot *infer(struct routine *routine, struct node *node);

const char *type_name(enum value_type type)
{
	static const char *const names[] = { [TYPE_UNKNOWN] = "unknown",
					     [TYPE_LONG] = "long",
					     [TYPE_STRING] = "string",
					     [TYPE_STATS] = "stats" };

	return names[type];
}

enum value_type slot_type(const struct type_slot *slot)
{
	while (slot->parent)
		slot = slot->parent;
	return slot->type;
}

bool has_all_types(const struct variable *variable)
{
	for (size_t i = 0; i < variable->arity; i++)
		if (!slot_type(&variable->keys[i]))
			return false;
	return slot_type(&variable->value);
}

static struct type_slot *root_of(struct type_slot *slot)
{
	while (slot->parent)
		slot = slot->parent;
	return slot;
}

static struct type_slot *known(enum value_type type, struct span origin)
{
	struct type_slot slot = { .type = type, .origin = origin };

	return arena_copy(&slot, sizeof(slot));
}

static bool is_written_with(struct span span, const char *prefix)
{
	return span.source && starts_with(span.source->text + span.offset, prefix);
}

/* The tapset's internal functions, which start with "__", would tell the user nothing. */
static bool is_worth_a_note(struct span span, struct span place)
{
	if (is_tapsets(span) && is_written_with(span, "__"))
		return false;
	return span.source && (span.source != place.source || span.offset != place.offset);
}

static bool is_target_variable(struct span span)
{
	return is_written_with(span, "$") &&
	       !isdigit((unsigned char)span.source->text[span.offset + 1]);
}

static const struct site *first_site(const struct routine *routine)
{
	vector_each(point, &routine->program->points)
		if ((*point)->handler == routine)
			return (*point)->site;
	return NULL;
}

/* Whether the system call's alias has the argument as text, under the same name. */
static bool alias_has_text(const struct site *site, const char *name)
{
	if (!site->syscall.row || site->entry)
		return false;
	for (const struct syscall_argument *argument = syscalls[site->syscall.row - 1].arguments;
	     argument->format; argument++) {
		string_list names = argument_script_names(argument);

		vector_each(each, &names)
			if (!strcmp(*each, name))
				return argument->format == &syscall_formats[SP_FORMAT_STRING];
	}
	return false;
}

static void advise_on_pointer(struct diagnostic *error, const struct routine *routine,
			      struct span place)
{
	const char *name = arena_strndup(place.source->text + place.offset, place.length);
	const struct site *site = first_site(routine);
	const enum provider provider = site ? site->provider : PROVIDER_NONE;
	const char *other = NULL;

	if (provider != PROVIDER_SYSCALL && provider != PROVIDER_UPROBE)
		other = arena_printf("kernel_string(%s)", name);
	else if (provider == PROVIDER_SYSCALL && alias_has_text(site, name + 1))
		other = arena_printf("write %s, without the '$', for the text in quotes", name + 1);
	diagnostic_hint(error, "a pointer is a number: read its string with user_string(%s)%s%s",
			name, other ? " or " : "", other ?: "");
}

static void report_mismatch(const struct routine *routine, const struct type_slot *wanted,
			    const struct type_slot *found, struct span place)
{
	struct diagnostic *error =
		error_in(routine, "type-mismatch", place, "type mismatch: expected %s but found %s",
			 type_name(wanted->type), type_name(found->type));

	if (is_worth_a_note(found->origin, place))
		diagnostic_note(error, found->origin, "the type %s was first inferred here",
				type_name(found->type));
	if (is_worth_a_note(wanted->origin, place))
		diagnostic_note(error, wanted->origin, "the type %s is expected because of this",
				type_name(wanted->type));
	if (wanted->type == TYPE_STATS || found->type == TYPE_STATS)
		diagnostic_hint(
			error,
			"a statistic is fed with '<<<' and read with @count, @sum and the like");
	else if (wanted->type == TYPE_STRING && is_target_variable(place))
		advise_on_pointer(error, routine, place);
	else if (wanted->type == TYPE_STRING)
		diagnostic_hint(error, "sprint(n) converts a number to a string");
	else
		diagnostic_hint(error, "strtol(s, 10) converts a string to a number");
	report(routine->program, error);
}

static void unify(const struct routine *routine, struct type_slot *wanted, struct type_slot *found,
		  struct span place)
{
	wanted = root_of(wanted);
	found = root_of(found);
	if (wanted == found)
		return;
	if (wanted->type && found->type) {
		if (wanted->type != found->type)
			report_mismatch(routine, wanted, found, place);
	} else if (wanted->type || found->type) {
		/* The type is copied, so that each variable remembers where it got it. */
		struct type_slot *unknown = wanted->type ? found : wanted;

		unknown->type = wanted->type ? wanted->type : found->type;
		unknown->origin = place;
	} else if (found->rank > wanted->rank) {
		wanted->parent = found;
	} else {
		found->parent = wanted;
		wanted->rank += wanted->rank == found->rank;
	}
}

static void expect_slot(struct routine *routine, struct node *node, struct type_slot *wanted)
{
	struct type_slot *found;

	if (!node)
		return;
	found = infer(routine, node);
	unify(routine, wanted, found, node->span);
	node->type = slot_type(found);
}

static struct type_slot *expect(struct routine *routine, struct node *node, enum value_type type)
{
	struct type_slot *slot = known(type, node ? node->span : (struct span){ 0 });

	expect_slot(routine, node, slot);
	return slot;
}

/* The keys of an array, or the number of a histogram's bucket. */
static struct type_slot *key_slot(const struct node *base, size_t index)
{
	struct variable *array = base->meaning;

	if (base->kind == NODE_NAME && index < SP_KEYS_MAX)
		return &array->keys[index];
	return known(is_histogram(base) ? TYPE_LONG : TYPE_UNKNOWN, base->span);
}

static struct type_slot *infer_element(struct routine *routine, struct node *node)
{
	struct type_slot *element = infer(routine, kid(node, 0));

	for (size_t i = 1; i < node->kids.count; i++)
		expect_slot(routine, kid(node, i), key_slot(kid(node, 0), i - 1));
	return element;
}

static struct type_slot *infer_binary(struct routine *routine, struct node *node)
{
	enum value_type operands =
		node->op == OP_CONCATENATE || is_match(node) ? TYPE_STRING : TYPE_LONG;

	/* So that a mismatch is blamed on the $variable, which lacks its user_string(). */
	if (is_comparison(node->op) && kid(node, 1)->kind == NODE_STRING &&
	    is_target_variable(kid(node, 0)->span)) {
		expect_slot(routine, kid(node, 0), infer(routine, kid(node, 1)));
		kid(node, 1)->type = TYPE_STRING;
	} else if (is_comparison(node->op)) {
		expect_slot(routine, kid(node, 1), infer(routine, kid(node, 0)));
	} else {
		expect(routine, kid(node, 0), operands);
		expect(routine, kid(node, 1), operands);
	}
	return known(node->op == OP_CONCATENATE ? TYPE_STRING : TYPE_LONG, node->span);
}

static struct type_slot *infer_assignment(struct routine *routine, struct node *node)
{
	enum value_type type = node->op == OP_CONCATENATE ? TYPE_STRING : TYPE_LONG;
	struct type_slot *target;

	if (node->op != OP_NONE) {
		expect(routine, kid(node, 0), node->op == OP_ACCUMULATE ? TYPE_STATS : type);
		return expect(routine, kid(node, 1), type);
	}
	target = infer(routine, kid(node, 0));
	expect_slot(routine, kid(node, 1), target);
	return target;
}

static struct type_slot *infer_print(struct routine *routine, struct node *call,
				     const struct print_form *form)
{
	struct format format = { 0 };

	check_print_call(routine, call);
	if (form->layout == PRINT_FORMATTED)
		format = parse_format(kid(call, 0)->text);
	for (size_t i = 0; i < call->kids.count; i++) {
		if (i && i <= format.types.count)
			expect(routine, kid(call, i), format.types.items[i - 1]);
		else if (form->layout == PRINT_CHARACTER)
			expect(routine, kid(call, i), TYPE_LONG);
		else
			infer(routine, kid(call, i));
	}
	return known(form->returns_string ? TYPE_STRING : TYPE_LONG, call->span);
}

static struct type_slot *infer_call(struct routine *routine, struct node *call)
{
	const struct print_form *form = print_form_of(call);
	struct routine *callee = call->meaning;

	if (form)
		return infer_print(routine, call, form);
	for (size_t i = 0; callee && i < call->kids.count; i++)
		expect_slot(routine, kid(call, i), &callee->locals.items[i]->value);
	return callee ? &callee->result : known(TYPE_UNKNOWN, call->span);
}

static void infer_foreach(struct routine *routine, struct node *loop)
{
	struct node *base = kid(loop, FOREACH_BASE);
	struct type_slot *element = infer(routine, base);

	if (base->kind == NODE_INDEX)
		base = kid(base, 0);
	for (size_t i = FOREACH_KEYS; i < loop->kids.count; i++)
		expect_slot(routine, kid(loop, i), key_slot(base, i - FOREACH_KEYS));
	expect_slot(routine, kid(loop, FOREACH_VALUE), element);
	if (loop->order && loop->order->aggregate)
		unify(routine, known(TYPE_STATS, base->span), element, base->span);
	expect(routine, kid(loop, FOREACH_LIMIT), TYPE_LONG);
	infer(routine, kid(loop, FOREACH_BODY));
}

static void infer_statement(struct routine *routine, struct node *node)
{
	if (node->kind == NODE_FOREACH) {
		infer_foreach(routine, node);
		return;
	}
	for (size_t i = 0; i < node->kids.count; i++) {
		bool is_condition = node->kind == NODE_FOR ? i == 1
							   : !i && (node->kind == NODE_IF ||
								    node->kind == NODE_WHILE);

		if (is_condition)
			expect(routine, kid(node, i), TYPE_LONG);
		else if (node->kind == NODE_TRY && i == 1)
			expect(routine, kid(node, i), TYPE_STRING);
		else if (node->kind == NODE_RETURN)
			expect_slot(routine, kid(node, i), &routine->result);
		else if (kid(node, i))
			infer(routine, kid(node, i));
	}
}

/* The type of the value that a @save stores, or that a @saved reads. */
static struct type_slot *saved_slot(struct node *node)
{
	if (!node->meaning)
		node->meaning = known(TYPE_UNKNOWN, node->span);
	return node->meaning;
}

static void unify_saved_values(struct routine *handler)
{
	routine_list readers = reachable_routines(handler);

	vector_each(save, &handler->entry->body->kids) {
		node_list reads = { 0 };

		if (node_is_operator(*save, "@save"))
			find_saved_reads(&readers, *save, &reads);
		vector_each(read, &reads)
			unify(handler, saved_slot(*save), saved_slot(*read), (*read)->span);
	}
}

static struct type_slot *infer_kind(struct routine *routine, struct node *node)
{
	struct type_slot *slot;

	switch (node->kind) {
	case NODE_NUMBER:
		return known(TYPE_LONG, node->span);
	case NODE_STRING:
		return known(TYPE_STRING, node->span);
	case NODE_NAME:
		if (!node->meaning)
			break;
		return &((struct variable *)node->meaning)->value;
	case NODE_UNARY:
		expect(routine, kid(node, 0), TYPE_LONG);
		return known(TYPE_LONG, node->span);
	case NODE_BINARY:
		return infer_binary(routine, node);
	case NODE_ASSIGN:
		return infer_assignment(routine, node);
	case NODE_CONDITIONAL:
		expect(routine, kid(node, 0), TYPE_LONG);
		slot = infer(routine, kid(node, 1));
		expect_slot(routine, kid(node, 2), slot);
		return slot;
	case NODE_CALL:
		return infer_call(routine, node);
	case NODE_INDEX:
		return infer_element(routine, node);
	case NODE_IN:
		infer_element(routine, node);
		return known(TYPE_LONG, node->span);
	case NODE_OPERATOR:
		if (node_is_operator(node, "@save") || node_is_operator(node, "@saved")) {
			expect_slot(routine, kid(node, 1), saved_slot(node));
			return saved_slot(node);
		}
		if (!find_extractor(node->text))
			break;
		for (size_t i = 0; i < node->kids.count; i++)
			expect(routine, kid(node, i), i ? TYPE_LONG : TYPE_STATS);
		return known(TYPE_LONG, node->span);
	default:
		infer_statement(routine, node);
	}
	return known(TYPE_UNKNOWN, node->span);
}

static struct type_slot *infer(struct routine *routine, struct node *node)
{
	struct type_slot *slot = infer_kind(routine, node);

	node->type = root_of(slot)->type;
	return slot;
}

static void unify_overloads(struct routine *routine)
{
	struct routine *next = routine->next_overload;

	unify(next, &routine->result, &next->result, next->function->span);
	for (size_t i = 0; i < routine->function->parameters.count; i++)
		unify(next, &routine->locals.items[i]->value, &next->locals.items[i]->value,
		      next->locals.items[i]->span);
}

void infer_types(struct program *program)
{
	vector_each(each, &program->globals) {
		const struct node *initial = (*each)->global->initial;

		if (initial && !slot_type(&(*each)->value))
			(*each)->value =
				*known(initial->kind == NODE_STRING ? TYPE_STRING : TYPE_LONG,
				       initial->span);
	}
	vector_each(routine, &program->routines) {
		infer(*routine, (*routine)->body);
		if ((*routine)->next_overload)
			unify_overloads(*routine);
	}
	/* As in SystemTap, a function must make sense even if its calls were dropped. */
	vector_each(function, &program->user_functions)
		if ((*function)->visit != program->visit)
			infer(*function, (*function)->body);
	vector_each(handler, &program->handlers)
		if ((*handler)->entry)
			unify_saved_values(*handler);
}
