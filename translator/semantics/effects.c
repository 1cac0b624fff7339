// SPDX-License-Identifier: GPL-2.0-or-later
/* The call graph, the uses of variables, and the effects of code. */
#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

struct open_routine {
	struct routine *routine;
	size_t next_callee;
};

static unsigned int name_effects(const struct node *name)
{
	const struct variable *variable = name->meaning;
	unsigned int effects = variable->needs_lock ? EFFECT_NEEDS_LOCKS : 0;

	if (!is_write((enum access)name->number))
		return effects;
	return effects |
	       (variable->global ? EFFECT_VISIBLE | EFFECT_WRITES_GLOBALS : EFFECT_WRITES_LOCALS);
}

static unsigned int call_effects(const struct node *call)
{
	const struct print_form *form = print_form_of(call);
	const struct routine *callee = call->meaning;

	if (callee)
		return callee->effects;
	return form && form->returns_string ? 0 : EFFECT_VISIBLE;
}

unsigned int own_effects(const struct program *program, const struct node *node)
{
	if (node->kind == NODE_NAME && node->meaning)
		return name_effects(node);
	if (node->kind == NODE_CALL)
		return call_effects(node);
	if (node_is_operator(node, "@save"))
		return EFFECT_VISIBLE;
	if (is_match(node))
		return program->reads_groups ? EFFECT_VISIBLE : 0;
	/* A write to the target that could not be resolved must stay, to be reported. */
	if ((node->kind == NODE_ASSIGN || is_increment(node)) && !named_by(kid(node, 0)))
		return EFFECT_VISIBLE;
	return 0;
}

unsigned int tree_effects(const struct program *program, const struct node *node)
{
	unsigned int effects;

	if (!node)
		return 0;
	effects = own_effects(program, node);
	vector_each(each, &node->kids)
		effects |= tree_effects(program, *each);
	return effects;
}

static void count_uses(struct routine *routine, struct node *node)
{
	if (!node)
		return;
	if (node->kind == NODE_CALL && node->meaning)
		vector_push(&routine->callees, node->meaning);
	if (node->kind == NODE_NAME && node->meaning) {
		struct variable *variable = node->meaning;

		variable->reads += is_read((enum access)node->number);
		variable->writes += is_write((enum access)node->number);
		if (variable->global)
			vector_push(&routine->global_uses, node);
	}
	vector_each(each, &node->kids)
		count_uses(routine, *each);
}

static void open_routine(struct routine *routine)
{
	routine->visit = routine->program->visit;
	routine->is_open = true;
	routine->effects = 0;
	routine->callees.count = 0;
	routine->global_uses.count = 0;
	vector_each(local, &routine->locals)
		(*local)->reads = (*local)->writes = 0;
	count_uses(routine, routine->body);
	if (routine->next_overload)
		vector_push(&routine->callees, routine->next_overload);
}

/* Depth first, with a stack of its own: a chain of calls may be as long as the script. */
static void walk_calls(struct program *program, struct routine *root)
{
	VECTOR(struct open_routine) stack = { 0 };

	if (root->visit == program->visit)
		return;
	open_routine(root);
	vector_push(&stack, (struct open_routine){ root, 0 });
	while (stack.count) {
		struct open_routine *top = &stack.items[stack.count - 1];
		struct routine *routine = top->routine, *callee;

		if (top->next_callee == routine->callees.count) {
			routine->is_open = false;
			routine->index = program->routines.count;
			vector_push(&program->routines, routine);
			stack.count--;
			continue;
		}
		callee = routine->callees.items[top->next_callee++];
		if (callee->visit != program->visit) {
			open_routine(callee);
			vector_push(&stack, (struct open_routine){ callee, 0 });
		} else if (callee->is_open) {
			routine->effects |= EFFECT_RECURSES;
		}
	}
}

static unsigned int body_effects(const struct routine *routine)
{
	unsigned int effects = tree_effects(routine->program, routine->body);

	if (routine->function && routine->body->kind != NODE_BLOCK && !routine->is_pure)
		effects |= EFFECT_VISIBLE;
	if (routine->binding && routine->binding->before_lock)
		effects |= EFFECT_PREPARES;
	if (routine->binding ? !routine->binding->ignores_registers
			     : tree_find(routine->body, NODE_EMBEDDED, NULL) != NULL)
		effects |= EFFECT_USES_REGISTERS;
	return effects & ~(unsigned int)EFFECT_WRITES_LOCALS;
}

static void spread_effects(struct program *program)
{
	bool has_changed = true;

	vector_each(routine, &program->routines)
		(*routine)->effects |= body_effects(*routine);
	while (has_changed) {
		has_changed = false;
		vector_each(routine, &program->routines) {
			vector_each(callee, &(*routine)->callees) {
				has_changed |= ((*callee)->effects & ~(*routine)->effects) != 0;
				(*routine)->effects |= (*callee)->effects;
			}
		}
	}
}

void analyze_calls(struct program *program)
{
	program->visit++;
	program->routines.count = 0;
	vector_each(global, &program->globals)
		(*global)->reads = (*global)->writes = 0;
	vector_each(handler, &program->handlers)
		walk_calls(program, *handler);
	vector_each(function, &program->listed_functions)
		walk_calls(program, *function);
	spread_effects(program);
}

void reach_from(struct routine *root, routine_list *reached)
{
	unsigned int visit = root->program->visit;
	size_t next = reached->count;

	if (root->visit == visit)
		return;
	root->visit = visit;
	vector_push(reached, root);
	for (; next < reached->count; next++) {
		const struct routine *routine = reached->items[next];

		vector_each(callee, &routine->callees) {
			if ((*callee)->visit != visit)
				vector_push(reached, *callee);
			(*callee)->visit = visit;
		}
	}
}

routine_list reachable_routines(struct routine *root)
{
	routine_list reached = { 0 };

	root->program->visit++;
	reach_from(root, &reached);
	return reached;
}
