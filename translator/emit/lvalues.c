// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading and changing variables, the elements of arrays, and statistics. */
#include "translator/emit/emitter.h"
#include "translator/semantics/builtins.h"

struct lvalue emit_lvalue(struct emitter *emitter, const struct node *node, const struct node *last,
			  struct c_value *last_value)
{
	const struct node *name = node->kind == NODE_NAME ? node : kid(node, 0);
	value_list values = emit_values(emitter, node, 1, last);
	size_t key_count = values.count - (last != NULL);
	struct lvalue lvalue = { name->meaning, pack_values(emitter, &values, key_count), 0,
				 values };

	for (size_t i = 0; i < key_count; i++)
		if (kid(node, i + 1)->kind != NODE_WILDCARD)
			lvalue.given |= 1U << i;
	if (last)
		*last_value = values.items[key_count];
	return lvalue;
}

void pin_lvalue(struct emitter *emitter, struct lvalue *lvalue)
{
	const char *name;

	if (!lvalue->variable->arity)
		return;
	for (size_t i = 0; i < lvalue->variable->arity; i++)
		lvalue->each_key.items[i] = pin(emitter, lvalue->each_key.items[i]);
	name = new_name(emitter, "keys");
	emitter->frame.needs_scope = true;
	put_line(&emitter->text, "const union sp_value *%s = %s;", name,
		 pack_values(emitter, &lvalue->each_key, lvalue->variable->arity).code);
	lvalue->keys = (struct c_value){ .code = name };
}

static bool is_slice(const struct lvalue *lvalue)
{
	return lvalue->given != (1U << lvalue->variable->arity) - 1;
}

/* A call of an array function. `last` is one more argument, or NULL. */
static struct c_value on_element(struct emitter *emitter, const char *function,
				 const struct lvalue *lvalue, const char *last)
{
	const char *array = variable_code(emitter, lvalue->variable);

	return (struct c_value){ .code = arena_printf("sp_array_%s(c, %s, %s%s%s)", function, array,
						      lvalue->keys.code, last ? ", " : "",
						      last ? last : ""),
				 .type = slot_type(&lvalue->variable->value),
				 .spoilt_by = lvalue->keys.spoilt_by | EFFECT_WRITES_GLOBALS };
}

static struct c_value read_lvalue(struct emitter *emitter, const struct lvalue *lvalue)
{
	bool is_string = slot_type(&lvalue->variable->value) == TYPE_STRING;

	if (!lvalue->variable->arity)
		return read_variable(emitter, lvalue->variable);
	return on_element(emitter, is_string ? "string" : "number", lvalue, NULL);
}

struct c_value read_aggregate(struct emitter *emitter, const struct lvalue *lvalue)
{
	if (lvalue->variable->arity)
		return on_element(emitter, "aggregate", lvalue, NULL);
	return (struct c_value){ .code = arena_printf("sp_aggregate_of(c, %s)",
						      variable_code(emitter, lvalue->variable)),
				 .spoilt_by = EFFECT_WRITES_GLOBALS };
}

/* "@hist_log(s)[i]" or "i in @hist_log(s)". */
static struct c_value emit_bucket(struct emitter *emitter, const struct node *node)
{
	struct c_value index, count;
	struct lvalue lvalue = emit_lvalue(emitter, kid(kid(node, 0), 0), kid(node, 1), &index);
	const char *aggregate = read_aggregate(emitter, &lvalue).code;

	if (node->kind == NODE_INDEX)
		return call_checked(emitter, kid(node, 0), TYPE_LONG,
				    arena_printf("sp_bucket(c, %s, %s)", aggregate, index.code));
	count = call_checked(emitter, kid(node, 0), TYPE_LONG,
			     arena_printf("sp_bucket_count(c, %s)", aggregate));
	return (struct c_value){ .code = arena_printf("(sp_u64)%s < (sp_u64)%s", operand(index),
						      count.code),
				 .type = TYPE_LONG,
				 .spoilt_by = index.spoilt_by,
				 .is_compound = true,
				 .is_int = true };
}

struct c_value emit_element(struct emitter *emitter, const struct node *node)
{
	struct lvalue lvalue;

	if (is_histogram(kid(node, 0)))
		return emit_bucket(emitter, node);
	lvalue = emit_lvalue(emitter, node, NULL, NULL);
	return read_lvalue(emitter, &lvalue);
}

struct c_value emit_membership(struct emitter *emitter, const struct node *node)
{
	struct lvalue lvalue;
	struct c_value result;

	if (is_histogram(kid(node, 0)))
		return emit_bucket(emitter, node);
	lvalue = emit_lvalue(emitter, node, NULL, NULL);
	result = is_slice(&lvalue) ? on_element(emitter, "has_slice", &lvalue,
						arena_printf("%#x", lvalue.given))
				   : on_element(emitter, "has", &lvalue, NULL);
	result.type = TYPE_LONG;
	result.is_int = true;
	return result;
}

struct c_value emit_extractor(struct emitter *emitter, const struct node *node)
{
	const struct extractor *extractor = find_extractor(node->text);
	struct lvalue lvalue = emit_lvalue(emitter, kid(node, 0), NULL, NULL);
	struct c_value value = read_aggregate(emitter, &lvalue);

	if (extractor->can_fail)
		return call_checked(emitter, node, TYPE_LONG,
				    arena_printf("%s(c, %s)", extractor->entry, value.code));
	value.code = arena_printf("%s(%s)", extractor->entry, value.code);
	value.type = TYPE_LONG;
	return value;
}

void store_variable(struct emitter *emitter, const struct node *name, struct c_value value)
{
	const struct variable *variable = name->meaning;
	const char *target = variable_code(emitter, variable);

	if (value.type != TYPE_STRING)
		put_line(&emitter->text, "%s = %s;", target, last_use(emitter, value));
	else if (variable->global)
		call_checked(emitter, name, TYPE_UNKNOWN,
			     arena_printf("sp_store_string(c, &%s, %s)", target, value.code));
	else if (value.is_constant)
		put_line(&emitter->text, "%s.value = %s;", target, value.code);
	else
		put_line(&emitter->text, "sp_assign(c, &%s, %s);", target, value.code);
}

static bool is_decrement(enum opcode op)
{
	return op == OP_PRE_DECREMENT || op == OP_POST_DECREMENT;
}

static bool is_postfix(enum opcode op)
{
	return op == OP_POST_INCREMENT || op == OP_POST_DECREMENT;
}

static struct c_value update_variable(struct emitter *emitter, const struct node *node,
				      struct c_value value, bool is_used)
{
	const struct node *name = kid(node, 0);
	const struct variable *variable = name->meaning;
	struct c_value old = read_variable(emitter, variable);
	enum opcode op = node->op;

	if (is_postfix(op) && is_used) {
		old.code = arena_printf("%s%s", old.code, opcode_text(op));
		return into_temporary(emitter, old);
	}
	if (is_increment(node))
		put_line(&emitter->text, "%s%s;", old.code, opcode_text(op));
	else if (op == OP_ADD || op == OP_SUBTRACT)
		put_line(&emitter->text, "%s %s= %s;", old.code, opcode_text(op), value.code);
	else if (op == OP_CONCATENATE && !variable->global)
		put_line(&emitter->text, "sp_append(c, &%s, %s);", variable_code(emitter, variable),
			 value.code);
	else
		store_variable(emitter, name, op ? combine(emitter, node, old, value) : value);
	return old;
}

static const char *with_sign(const struct node *update, struct c_value amount)
{
	return update->op == OP_SUBTRACT || is_decrement(update->op)
		       ? arena_printf("-%s", operand(amount))
		       : amount.code;
}

static void add_to_counter(struct emitter *emitter, const struct node *node,
			   const struct lvalue *lvalue, struct c_value amount)
{
	if (lvalue->variable->arity)
		call_checked(emitter, named_by(kid(node, 0)), TYPE_UNKNOWN,
			     on_element(emitter, "count", lvalue, with_sign(node, amount)).code);
	else
		put_line(&emitter->text, "sp_add_to_counter(c, &%s_lock, %s);",
			 variable_code(emitter, lvalue->variable), with_sign(node, amount));
}

/* "+=", "-=", "++" and "--" take one look-up. */
static struct c_value add_to_element(struct emitter *emitter, const struct node *node,
				     const struct lvalue *lvalue, struct c_value amount,
				     bool is_used)
{
	struct c_value sum =
		call_checked(emitter, named_by(kid(node, 0)), is_used ? TYPE_LONG : TYPE_UNKNOWN,
			     on_element(emitter, "add", lvalue, with_sign(node, amount)).code);

	if (is_used && is_postfix(node->op))
		put_line(&emitter->text, "%s%s;", sum.code, is_decrement(node->op) ? "++" : "--");
	return sum;
}

static struct c_value update_element(struct emitter *emitter, const struct node *node,
				     struct lvalue *lvalue, struct c_value value, bool is_used)
{
	const char *setter = value.type == TYPE_STRING ? "set_string" : "set_number";

	if (is_increment(node) || node->op == OP_ADD || node->op == OP_SUBTRACT)
		return add_to_element(emitter, node, lvalue, value, is_used);
	if (node->op) {
		pin_lvalue(emitter, lvalue);
		value = combine(emitter, node, read_lvalue(emitter, lvalue), value);
	}
	if (is_used)
		value = pin(emitter, value);
	call_checked(emitter, named_by(kid(node, 0)), TYPE_UNKNOWN,
		     on_element(emitter, setter, lvalue, value.code).code);
	return value;
}

static struct c_value accumulate(struct emitter *emitter, const struct node *node,
				 const struct lvalue *lvalue, struct c_value value, bool is_used)
{
	const char *call;

	if (is_used)
		value = pin(emitter, value);
	if (lvalue->variable->arity)
		call = on_element(emitter, "accumulate", lvalue, value.code).code;
	else
		call = arena_printf("sp_accumulate(c, %s, %s)",
				    variable_code(emitter, lvalue->variable), value.code);
	call_checked(emitter, named_by(kid(node, 0)), TYPE_UNKNOWN, call);
	return value;
}

/* The keys are evaluated first, then the right side, and only then is the old value read. */
struct c_value emit_assignment(struct emitter *emitter, const struct node *node, bool is_used)
{
	struct c_value value = number_value(1);
	struct lvalue lvalue = emit_lvalue(emitter, kid(node, 0), kid(node, 1), &value);

	if (node->op == OP_ACCUMULATE)
		return accumulate(emitter, node, &lvalue, value, is_used);
	if (named_by(kid(node, 0))->number == ACCESS_ACCUMULATE) {
		add_to_counter(emitter, node, &lvalue, value);
		return value;
	}
	if (lvalue.variable->arity)
		return update_element(emitter, node, &lvalue, value, is_used);
	return update_variable(emitter, node, value, is_used);
}

static const char *clearing(struct emitter *emitter, const struct variable *variable)
{
	const char *name = variable_code(emitter, variable);
	enum value_type type = slot_type(&variable->value);

	if (variable->sharing == SHARDED_BY_THREAD)
		return arena_printf("sp_clear_shards(c, &%s_lock)", global_name(emitter, variable));
	if (variable->arity)
		return arena_printf("sp_array_clear(c, %s)", name);
	if (type == TYPE_STATS)
		return arena_printf("sp_clear_statistic(%s)", name);
	if (type == TYPE_LONG)
		return arena_printf("%s = 0", name);
	if (variable->global)
		return arena_printf("sp_store_string(c, &%s, SP_EMPTY)", name);
	return arena_printf("%s.value = SP_EMPTY", name);
}

void emit_delete(struct emitter *emitter, const struct node *node)
{
	struct lvalue lvalue = emit_lvalue(emitter, kid(node, 0), NULL, NULL);
	const char *code;

	if (node->kids.count > 1)
		code = arena_printf("sp_swap_arrays(&%s, &%s)",
				    global_name(emitter, lvalue.variable),
				    global_name(emitter, kid(node, 1)->meaning));
	else if (kid(node, 0)->kind == NODE_NAME)
		code = clearing(emitter, lvalue.variable);
	else if (is_slice(&lvalue))
		code = on_element(emitter, "delete_slice", &lvalue,
				  arena_printf("%#x", lvalue.given))
			       .code;
	else
		code = on_element(emitter, "delete", &lvalue, NULL).code;
	put_line(&emitter->text, "%s;", code);
}
