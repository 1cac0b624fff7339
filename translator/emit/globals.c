// SPDX-License-Identifier: GPL-2.0-or-later
/* The globals, their locks, and the tables by which the runtime sets them up. */
#include "translator/emit/emitter.h"

static enum value_type type_of(const struct variable *global)
{
	return slot_type(&global->value);
}

static bool is_allocated(const struct variable *global)
{
	return global->arity || type_of(global) == TYPE_STATS;
}

static bool needs_set_up(const struct variable *global)
{
	return is_allocated(global) || (type_of(global) == TYPE_STRING && global->global->initial);
}

static bool is_settable(const struct variable *global)
{
	return !is_allocated(global) &&
	       !(global->global->is_private && global->span.source->is_library);
}

static bool has_shared_lock(const struct variable *global)
{
	/* A counter's per-CPU parts belong to its lock, even if no handler takes that. */
	return global->sharing == SHARED_TO_READ ||
	       (global->sharing == SHARED_TO_ADD && (global->needs_lock || !is_allocated(global)));
}

static bool any_global(const struct program *program, bool (*test)(const struct variable *))
{
	vector_each(global, &program->globals)
		if (test(*global))
			return true;
	return false;
}

static void emit_statistic_members(struct text *text, const char *prefix,
				   const struct sp_statistic_shape *shape)
{
	static const char *const histograms[] = { [SP_HISTOGRAM_NONE] = "SP_HISTOGRAM_NONE",
						  [SP_HISTOGRAM_LOG] = "SP_HISTOGRAM_LOG",
						  [SP_HISTOGRAM_LINEAR] = "SP_HISTOGRAM_LINEAR" };

	put_line(text, "%s.histogram = %s,", prefix, histograms[shape->histogram]);
	if (shape->histogram == SP_HISTOGRAM_LINEAR)
		put_line(text, "%s.low = %s, %s.high = %s, %s.step = %s,", prefix,
			 c_number(shape->low), prefix, c_number(shape->high), prefix,
			 c_number(shape->step));
	if (shape->extra_margin)
		put_line(text, "%s.extra_margin = %d,", prefix, shape->extra_margin);
	if (shape->variance)
		put_line(text, "%s.variance = 1,", prefix);
}

static void emit_array(struct emitter *emitter, const struct variable *array)
{
	static const char *const elements[] = { [TYPE_LONG] = "SP_ELEMENT_NUMBER",
						[TYPE_STRING] = "SP_ELEMENT_STRING",
						[TYPE_STATS] = "SP_ELEMENT_STATISTIC" };
	int64_t capacity =
		array->global->size ? array->global->size : emitter->program->array_capacity;
	struct text *text = &emitter->text;
	char keys[SP_KEYS_MAX + 1] = "";

	for (size_t i = 0; i < array->arity; i++)
		keys[i] = slot_type(&array->keys[i]) == TYPE_STRING ? 's' : 'l';
	if (!capacity && array->global->wraps)
		capacity = SP_WRAP_CAPACITY;
	put_open(text,
		 "static const struct sp_array_shape %s_shape =", global_name(emitter, array));
	put_line(text, ".name = %s, .keys = \"%s\", .element = %s,", c_string(array->name), keys,
		 elements[type_of(array)]);
	if (capacity)
		put_line(text, ".capacity = %s,%s", c_number(capacity),
			 array->global->wraps  ? " .wraps = 1,"
			 : array->global->size ? ""
					       : " .capacity_is_default = 1,");
	if (type_of(array) == TYPE_STATS)
		emit_statistic_members(text, ".statistic", &array->statistic);
	else if (array->sharing == SHARED_TO_ADD)
		put_line(text, ".has_counters = 1,");
	if (array->is_read_by_snapshot)
		put_line(text, ".is_read_by_snapshot = 1,");
	put_close(text, ";");
	if (array->sharing != SHARDED_BY_THREAD)
		put_line(text, "static struct sp_array *%s;", global_name(emitter, array));
}

/* The member by which its lock refers to it, or NULL. */
static const char *lock_member(const struct variable *global)
{
	if (global->sharing == SHARED_TO_ADD && !is_allocated(global))
		return "counter";
	if (global->is_read_by_snapshot)
		return global->arity ? "array" : "statistic";
	return NULL;
}

static void emit_global(struct emitter *emitter, const struct variable *global)
{
	const struct node *initial = global->global->initial;
	const char *name = global_name(emitter, global);
	struct text *text = &emitter->text;

	put_blank(text);
	if (global->original) {
		put_line(text, "static struct sp_array *%s;", name);
	} else if (global->arity) {
		emit_array(emitter, global);
	} else if (type_of(global) == TYPE_STATS) {
		put_open(text, "static const struct sp_statistic_shape %s_shape =", name);
		emit_statistic_members(text, "", &global->statistic);
		if (global->is_read_by_snapshot)
			put_line(text, ".is_read_by_snapshot = 1,");
		put_close(text, ";");
		put_line(text, "static struct sp_statistic *%s;", name);
	} else if (initial && type_of(global) == TYPE_LONG) {
		put_line(text, "static sp_long %s = %s;", name, c_number(initial->number));
	} else {
		put_line(text, "static %s %s;", c_type(type_of(global)), name);
	}
	if (lock_member(global))
		put_line(text, "static struct sp_lock %s_lock = { .%s = &%s };", name,
			 lock_member(global), name);
	else if (global->needs_lock)
		put_line(text, "static struct sp_lock %s_lock;", name);
}

void emit_globals(struct emitter *emitter)
{
	vector_each(global, &emitter->program->globals)
		emit_global(emitter, *global);
}

static void emit_set_up(struct emitter *emitter)
{
	struct text *text = &emitter->text;

	put_line(text, "static void set_up(struct sp_context *c)");
	put_open(text, "%s", "");
	vector_each(each, &emitter->program->globals) {
		const struct variable *global = *each;
		const char *name = global_name(emitter, global);

		if (global->sharing == SHARDED_BY_THREAD)
			put_line(text, "sp_new_shards(c, &%s_lock, &%s_shape);", name, name);
		else if (is_allocated(global))
			put_line(text, "%s = sp_new_%s(c, &%s_shape);", name,
				 global->arity ? "array" : "statistic",
				 global_name(emitter, global->original ?: global));
		else if (needs_set_up(global))
			put_line(text, "sp_store_string(c, &%s, SP_TEXT(%s));", name,
				 literal_text(emitter, global->global->initial));
	}
	put_close(text, "");
}

static void emit_settings(struct emitter *emitter)
{
	put_open(&emitter->text, "static const struct sp_setting settings[] =");
	vector_each(global, &emitter->program->globals)
		if (is_settable(*global))
			put_line(&emitter->text, "{ %s, %s = &%s },", c_string((*global)->name),
				 type_of(*global) == TYPE_STRING ? ".store = sp_store_string, .text"
								 : ".number",
				 global_name(emitter, *global));
	put_line(&emitter->text, "{ 0 },");
	put_close(&emitter->text, ";");
}

static void emit_shared_locks(struct emitter *emitter)
{
	put_open(&emitter->text, "static struct sp_lock *const shared_locks[] =");
	vector_each(global, &emitter->program->globals)
		if (has_shared_lock(*global))
			put_line(&emitter->text, "&%s_lock,", global_name(emitter, *global));
	put_line(&emitter->text, "0,");
	put_close(&emitter->text, ";");
}

string_list emit_global_tables(struct emitter *emitter)
{
	static const struct {
		const char *member;
		bool (*concerns)(const struct variable *global);
		void (*emit)(struct emitter *emitter);
	} tables[] = {
		{ "set_up", needs_set_up, emit_set_up },
		{ "settings", is_settable, emit_settings },
		{ "shared_locks", has_shared_lock, emit_shared_locks },
	};
	string_list members = { 0 };

	for (size_t i = 0; i < COUNT_OF(tables); i++) {
		if (!any_global(emitter->program, tables[i].concerns))
			continue;
		put_blank(&emitter->text);
		tables[i].emit(emitter);
		vector_push(&members, tables[i].member);
	}
	return members;
}
