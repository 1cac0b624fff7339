// SPDX-License-Identifier: GPL-2.0-or-later
/* A module's init code is freed when it goes live, and the rest when it is unloaded. */
#include <linux/module.h>
#include <linux/slab.h>

#include "unloaded_modules.h"

#define MAX_REGIONS 1024
#define MAX_SYMBOL_MEMORY (32 << 20)

struct freed_region {
	unsigned long start, end;
	char module[MODULE_NAME_LEN];
	u32 count; /* 0 once there is no room for names */
	struct saved_function {
		unsigned long start, size;
		const char *name;
	} functions[]; /* followed by the names */
};

typedef bool region_test(unsigned long address, const struct module *module);

/* Oldest first. Writers hold regions_mutex. The array only grows, so readers take no lock. */
static struct freed_region *regions[MAX_REGIONS];
static u32 region_count;
static size_t symbol_memory;
static DEFINE_MUTEX(regions_mutex);

static bool is_function_in(const Elf_Sym *symbol, const struct module *module, region_test within)
{
	return ELF_ST_TYPE(symbol->st_info) == STT_FUNC && within(symbol->st_value, module);
}

static void copy_functions(const struct module *module, const struct mod_kallsyms *table,
			   region_test within, struct freed_region *region, u32 count)
{
	char *names = (char *)(region->functions + count);
	const Elf_Sym *symbol;

	for (symbol = table->symtab; symbol < table->symtab + table->num_symtab; symbol++) {
		const char *name = table->strtab + symbol->st_name;
		size_t size = strlen(name) + 1;

		if (!is_function_in(symbol, module, within))
			continue;
		region->start = min_t(unsigned long, region->start, symbol->st_value);
		region->end = max_t(unsigned long, region->end, symbol->st_value + symbol->st_size);
		if (region->count == count)
			continue;
		region->functions[region->count++] =
			(struct saved_function){ symbol->st_value, symbol->st_size,
						 memcpy(names, name, size) };
		names += size;
	}
}

static void save_region(const struct module *module, region_test within)
{
	const struct mod_kallsyms *table = rcu_dereference_protected(module->kallsyms, true);
	struct freed_region *region;
	const Elf_Sym *symbol;
	size_t size = 0;
	u32 count = 0;

	for (symbol = table->symtab; symbol < table->symtab + table->num_symtab; symbol++) {
		if (!is_function_in(symbol, module, within))
			continue;
		size += sizeof(struct saved_function) + strlen(table->strtab + symbol->st_name) + 1;
		count++;
	}
	if (!count || region_count == MAX_REGIONS)
		return;
	if (symbol_memory + size > MAX_SYMBOL_MEMORY)
		size = count = 0;
	region = kvzalloc(sizeof(*region) + size, GFP_KERNEL);
	if (!region)
		return;
	symbol_memory += size;
	region->start = ULONG_MAX;
	strscpy(region->module, module->name, sizeof(region->module));
	copy_functions(module, table, within, region, count);
	regions[region_count] = region;
	/* Pairs with find_region(). */
	smp_store_release(&region_count, region_count + 1);
}

static int on_module_change(struct notifier_block *block, unsigned long state, void *module)
{
	mutex_lock(&regions_mutex);
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		save_region(module, within_module_init);
	if (state == MODULE_STATE_GOING)
		save_region(module, within_module_core);
	mutex_unlock(&regions_mutex);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = on_module_change };

int sp_unloaded_modules_open(void)
{
	return register_module_notifier(&notifier);
}

void sp_unloaded_modules_close(void)
{
	unregister_module_notifier(&notifier);
	while (region_count)
		kvfree(regions[--region_count]);
}

/* Finds a freed region that contained the address, after skipping *skip. Decrements *skip. */
static const struct freed_region *find_region(u64 address, u32 *skip)
{
	/* Pairs with save_region(). */
	u32 count = smp_load_acquire(&region_count), i;

	for (i = 0; i < count; i++)
		if (address >= regions[i]->start && address < regions[i]->end && !(*skip)--)
			return regions[i];
	return NULL;
}

u32 sp_address_generation(u64 address)
{
	u32 skip = MAX_REGIONS;

	find_region(address, &skip);
	return MAX_REGIONS - skip;
}

void sp_name_kernel_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
			  struct sp_named_frame *named)
{
	const bool is_exact = sp_frame_is_exact(frame);
	const u64 address = sp_frame_lookup_address(frame->address, is_exact);
	u32 skip = frame->location.flags >> SP_FRAME_GENERATION_SHIFT;
	const struct freed_region *region = find_region(address, &skip);

	if (!region) {
		sp_name_kernel_address(frame->address, is_exact, buffer, named);
		return;
	}
	*named = (struct sp_named_frame){ SP_KIND_KERNEL, frame->address, .is_exact = is_exact };
	for (u32 i = 0; i < region->count; i++) {
		const struct saved_function *function = &region->functions[i];

		if (address - function->start >= function->size)
			continue;
		named->function = function->name;
		named->object = region->module;
		named->offset = frame->address - function->start;
		named->size = function->size;
	}
}
