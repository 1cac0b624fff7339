// SPDX-License-Identifier: GPL-2.0-or-later
/* Receives tables within a budget, validates them, and binds them to objects. */
#include <linux/slab.h>
#include <linux/xarray.h>

#include "interpreters.h"
#include "object_dir.h"
#include "tables.h"
#include "../kvalloc.h"
#include "formats/line_table.h"
#include "formats/symbol_table.h"

struct table {
	u32 number, kind, size, received;
	void *bytes; /* NULL if it was refused */
	bool is_damaged;
	u32 users;
	struct llist_node retired;
	struct sp_generated_names names;
};

/* Commands from staprun are serialized, so none of this needs a lock. */
static DEFINE_XARRAY(tables);
static struct table *arriving;
static u32 last_number; /* the walker caches rules by number, so none may be reused */
static u64 budget, used, largest;
static u32 refused_name_tables;
static LLIST_HEAD(retired_tables);

void sp_tables_set_budget(u64 bytes)
{
	budget = bytes;
}

bool sp_table_memory_is_low(void)
{
	return data_race(used + min(2 * largest, budget / 4) > budget);
}

static const char *check(const struct table *table)
{
	switch (table->kind) {
	case SP_TABLE_UNWIND:
		return sp_unwind_table_check(table->bytes, table->size);
	case SP_TABLE_SYMBOLS:
		return sp_symbol_table_check(table->bytes, table->size);
	case SP_TABLE_INTERPRETER:
		return sp_interp_check_table(table->bytes, table->size);
	default:
		return sp_line_table_check(table->bytes, table->size);
	}
}

/* An interpreter's table is tiny, and there is at most one for each object. */
static bool is_within_budget(const struct table *table)
{
	if (table->kind == SP_TABLE_INTERPRETER)
		return table->size <= PAGE_SIZE;
	return used + table->size <= budget && table->size <= INT_MAX;
}

static int begin_table(const struct sp_table_part *part)
{
	struct table *table;

	if (part->kind >= SP_TABLE_KINDS || part->number <= last_number)
		return -EINVAL;
	table = kzalloc(sizeof(*table), GFP_KERNEL);
	if (!table)
		return -ENOMEM;
	*table = (struct table){ .number = part->number, .kind = part->kind, .size = part->size };
	if (xa_insert(&tables, table->number, table, GFP_KERNEL)) {
		kfree(table);
		return -EINVAL;
	}
	largest = max_t(u64, largest, table->size);
	if (is_within_budget(table))
		table->bytes = sp_allocate_gently(table->size);
	if (table->bytes)
		used += table->size;
	else if (table->kind != SP_TABLE_UNWIND)
		refused_name_tables++;
	last_number = table->number;
	arriving = table;
	return 0;
}

static void finish_table(struct table *table)
{
	const char *fault = table->bytes ? check(table) : NULL;

	arriving = NULL;
	if (!fault)
		return;
	sp_report_warning("the module refused a table from staprun: %s\n"
			  "  hint: build the module again, with this version of stap",
			  fault);
	kvfree(table->bytes);
	table->bytes = NULL;
	table->is_damaged = true;
	used -= table->size;
}

int sp_tables_receive_part(const struct sp_table_part *part, size_t size)
{
	struct table *table;
	int error = arriving ? 0 : begin_table(part);

	if (error)
		return error;
	table = arriving;
	size -= sizeof(*part);
	if (part->number != table->number || part->offset != table->received ||
	    size > table->size - table->received)
		return -EINVAL;
	if (table->bytes)
		memcpy(table->bytes + table->received, part->bytes, size);
	table->received += size;
	if (table->received == table->size)
		finish_table(table);
	return 0;
}

static struct table *find(const struct sp_object_binding *binding, enum sp_table_kind kind)
{
	struct table *table = xa_load(&tables, binding->tables[kind]);

	return table && table != arriving && table->kind == kind ? table : NULL;
}

static u32 walk_end_for(const struct sp_object_binding *binding)
{
	const struct table *table = find(binding, SP_TABLE_UNWIND);

	if (binding->verdict == SP_VERDICT_NOT_EMBEDDED)
		return SP_STACK_NOT_EMBEDDED;
	if (!table || table->is_damaged)
		return SP_STACK_UNUSABLE_FILE;
	return table->bytes ? SP_UNWIND_CONTINUES : SP_STACK_OVER_BUDGET;
}

/* Handlers may still be reading it, so sp_tables_free_retired() frees it later. */
static void retire(struct table *table)
{
	xa_erase(&tables, table->number);
	if (table->bytes)
		used -= table->size;
	llist_add(&table->retired, &retired_tables);
}

/* `table` may be NULL. */
static void set_table(struct sp_object *object, enum sp_table_kind kind, struct table *table)
{
	struct table *old = xa_load(&tables, object->table_numbers[kind]);

	object->table_numbers[kind] = table ? table->number : 0;
	if (table)
		table->users++;
	if (old && !--old->users)
		retire(old);
}

void sp_tables_unbind(struct sp_object *object)
{
	int kind;

	for (kind = 0; kind < SP_TABLE_KINDS; kind++)
		set_table(object, kind, NULL);
}

static void free_table(struct table *table)
{
	kvfree(table->bytes);
	kfree(table);
}

void sp_tables_free_retired(void)
{
	struct llist_node *retired = llist_del_all(&retired_tables);
	struct table *table, *next;

	if (!retired)
		return;
	sp_wait_for_handlers();
	llist_for_each_entry_safe(table, next, retired, retired)
		free_table(table);
}

/* A perf map grows, so generated code is bound repeatedly. */
static void bind_generated_code(struct sp_object *object, const struct sp_object_binding *binding)
{
	struct table *table = find(binding, SP_TABLE_SYMBOLS);

	if (table && table->bytes && !table->users) {
		table->names = (struct sp_generated_names){ table->bytes, binding->windows };
		/* Pairs with name_generated_frame(). */
		smp_store_release(&object->names, &table->names);
		set_table(object, SP_TABLE_SYMBOLS, table);
	} else if (table && !table->users) {
		retire(table);
	}
	sp_object_publish(object, SP_UNWIND_CONTINUES);
}

int sp_tables_bind(const struct sp_object_binding *binding)
{
	struct sp_object *object;
	int kind;

	if (binding->object >= sp_object_count() || binding->windows.count > SP_CODE_WINDOWS)
		return -EINVAL;
	object = sp_object(binding->object);
	if (binding->object != SP_KERNEL_OBJECT && !READ_ONCE(object->is_described))
		return -EINVAL;
	if (object->key.kind == SP_OBJECT_GENERATED) {
		bind_generated_code(object, binding);
		return 0;
	}
	if (!sp_object_is_pending(object))
		return -EINVAL;
	for (kind = 0; kind < SP_TABLE_KINDS; kind++) {
		struct table *table = find(binding, kind);
		void *bytes = table ? table->bytes : NULL;

		if (kind == SP_TABLE_INTERPRETER && bytes && !sp_interpreters_admit(bytes))
			bytes = NULL;
		set_table(object, kind, table);
		WRITE_ONCE(object->tables[kind], bytes);
	}
	object->is_not_elf = binding->verdict == SP_VERDICT_NOT_ELF;
	sp_object_publish(object, walk_end_for(binding));
	sp_object_dir_remove(object);
	return 0;
}

void sp_tables_report(void)
{
	if (refused_name_tables)
		sp_report_warning(
			"%u symbol or line tables did not fit the memory for tables, so some functions returned addresses for names\n"
			"  hint: raise -DMAXTABLEMEMORY, which is in kilobytes",
			refused_name_tables);
}

void sp_tables_free(void)
{
	struct table *table;
	unsigned long number;

	sp_tables_free_retired();
	xa_for_each(&tables, number, table) free_table(table);
	xa_destroy(&tables);
}
