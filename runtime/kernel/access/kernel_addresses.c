// SPDX-License-Identifier: GPL-2.0-or-later
/* The run-time addresses of variables in the kernel and its modules. */
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/rculist.h>
#include <linux/sched/task.h>

#include "addresses.h"

/* The translator gives kernel addresses as offsets from this one, because of KASLR. */
sp_long sp_kernel_anchor(struct sp_context *c)
{
	return (unsigned long)&init_task;
}

sp_long sp_this_cpu(struct sp_context *c, sp_long offset)
{
	return offset + per_cpu_offset(raw_smp_processor_id());
}

#ifdef CONFIG_KALLSYMS
/*
 * Called under RCU. The walk starts at this module, so it also meets the list's head, which is not
 * inside a module. A real module is recognized by mkobj.mod, which points back to it.
 */
static struct module *module_named(sp_string name)
{
	struct module *module, *self;

	list_for_each_entry_rcu(module, &THIS_MODULE->list, list, true)
		if (sp_read_kernel(&self, (unsigned long)&module->mkobj.mod, sizeof(self)) &&
		    self == module && module->state != MODULE_STATE_UNFORMED &&
		    sp_is_named(module->name, name))
			return module;
	return NULL;
}

static unsigned long find_symbol_in(sp_string module_name, sp_string name)
{
	struct module *module = module_named(module_name);
	const struct mod_kallsyms *table = module ? rcu_dereference_raw(module->kallsyms) : NULL;

	for (unsigned int i = 0; table && i < table->num_symtab; i++)
		if (sp_is_named(table->strtab + table->symtab[i].st_name, name))
			return table->symtab[i].st_value;
	return 0;
}
#else
static unsigned long find_symbol_in(sp_string module_name, sp_string name)
{
	return 0;
}
#endif

sp_long sp_module_symbol(struct sp_context *c, sp_string module, sp_string symbol)
{
	unsigned long address;

	rcu_read_lock_sched();
	address = find_symbol_in(module, symbol);
	rcu_read_unlock_sched();
	if (!address)
		sp_fail(c, "module %.*s is not loaded, or does not list its variable %.*s",
			(int)module.length, module.bytes, (int)symbol.length, symbol.bytes);
	return address;
}
