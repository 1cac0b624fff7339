// SPDX-License-Identifier: GPL-2.0-or-later
/* A module's init code goes when it is live, and the rest when it is removed. */
#include <linux/module.h>
#include <linux/slab.h>

#include "departures.h"

#define MOST_DEPARTURES 1024
#define MOST_SYMBOL_MEMORY (32 << 20)

struct departure {
	unsigned long start, end;
	char module[MODULE_NAME_LEN];
	u32 count; /* 0 once there is no room for names */
	struct departed_function {
		unsigned long start, size;
		const char *name;
	} functions[]; /* followed by the names */
};

typedef bool region_test(unsigned long address, const struct module *module);

/* Only grows, so readers take no lock. */
static struct departure *departures[MOST_DEPARTURES];
static u32 departure_count;
static size_t symbol_memory;
static DEFINE_MUTEX(departures_mutex);

static bool is_function_in(const Elf_Sym *symbol, const struct module *module, region_test within)
{
	return ELF_ST_TYPE(symbol->st_info) == STT_FUNC && within(symbol->st_value, module);
}

static void copy_functions(const struct module *module, const struct mod_kallsyms *table,
			   region_test within, struct departure *departure, u32 count)
{
	char *names = (char *)(departure->functions + count);
	const Elf_Sym *symbol;

	for (symbol = table->symtab; symbol < table->symtab + table->num_symtab; symbol++) {
		const char *name = table->strtab + symbol->st_name;
		size_t size = strlen(name) + 1;

		if (!is_function_in(symbol, module, within))
			continue;
		departure->start = min_t(unsigned long, departure->start, symbol->st_value);
		departure->end =
			max_t(unsigned long, departure->end, symbol->st_value + symbol->st_size);
		if (departure->count == count)
			continue;
		departure->functions[departure->count++] =
			(struct departed_function){ symbol->st_value, symbol->st_size,
						    memcpy(names, name, size) };
		names += size;
	}
}

static void add_departure(const struct module *module, region_test within)
{
	const struct mod_kallsyms *table = rcu_dereference_protected(module->kallsyms, true);
	struct departure *departure;
	const Elf_Sym *symbol;
	size_t size = 0;
	u32 count = 0;

	for (symbol = table->symtab; symbol < table->symtab + table->num_symtab; symbol++) {
		if (!is_function_in(symbol, module, within))
			continue;
		size += sizeof(struct departed_function) + strlen(table->strtab + symbol->st_name) +
			1;
		count++;
	}
	if (!count || departure_count == MOST_DEPARTURES)
		return;
	if (symbol_memory + size > MOST_SYMBOL_MEMORY)
		size = count = 0;
	departure = kvzalloc(sizeof(*departure) + size, GFP_KERNEL);
	if (!departure)
		return;
	symbol_memory += size;
	departure->start = ULONG_MAX;
	strscpy(departure->module, module->name, sizeof(departure->module));
	copy_functions(module, table, within, departure, count);
	departures[departure_count] = departure;
	/* Pairs with find_departure(). */
	smp_store_release(&departure_count, departure_count + 1);
}

static int on_module_change(struct notifier_block *block, unsigned long state, void *module)
{
	mutex_lock(&departures_mutex);
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		add_departure(module, within_module_init);
	if (state == MODULE_STATE_GOING)
		add_departure(module, within_module_core);
	mutex_unlock(&departures_mutex);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = on_module_change };

int sp_departures_open(void)
{
	return register_module_notifier(&notifier);
}

void sp_departures_close(void)
{
	unregister_module_notifier(&notifier);
	while (departure_count)
		kvfree(departures[--departure_count]);
}

/* Passes over *skip of those that held the address, and counts it down. */
static const struct departure *find_departure(u64 address, u32 *skip)
{
	/* Pairs with add_departure(). */
	u32 count = smp_load_acquire(&departure_count), i;

	for (i = 0; i < count; i++)
		if (address >= departures[i]->start && address < departures[i]->end && !(*skip)--)
			return departures[i];
	return NULL;
}

u32 sp_earlier_occupants(u64 address)
{
	u32 skip = MOST_DEPARTURES;

	find_departure(address, &skip);
	return MOST_DEPARTURES - skip;
}

void sp_name_kernel_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
			  struct sp_name *name)
{
	u32 skip = frame->place.flags >> SP_FRAME_OCCUPANT_SHIFT, i;
	u64 address = sp_frame_lookup_offset(frame);
	const struct departure *departure = find_departure(address, &skip);

	if (!departure) {
		sp_name_kernel_address(frame->address, address == frame->address, buffer, name);
		return;
	}
	*name = (struct sp_name){ .address = frame->address };
	for (i = 0; i < departure->count; i++) {
		const struct departed_function *function = &departure->functions[i];

		if (address - function->start < function->size)
			*name = (struct sp_name){ frame->address, function->name, departure->module,
						  frame->address - function->start,
						  function->size };
	}
}
