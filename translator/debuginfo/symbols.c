// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads an object's symbols once, since libdwfl searches them all at each look-up. */
#include "translator/debuginfo/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "translator/debuginfo/kallsyms.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbol_cache.h"

/* Raise it with any change to struct symbol, or to how a kernel's are read. */
#define SYMBOLS_VERSION "3"

struct symbol_table {
	symbol_list symbols;
};

static const char *section_name(Elf *elf, GElf_Word index)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names) || !gelf_getshdr(elf_getscn(elf, index), &header))
		return "";
	return elf_strptr(elf, names, header.sh_name) ?: "";
}

/* `*file` counts the STT_FILE symbols so far. Each precedes the local symbols of its source file.
 */
static void read_symbol(struct debuginfo *info, Dwfl_Module *module, int index, uint32_t *file,
			symbol_list *list)
{
	GElf_Sym entry;
	GElf_Addr address;
	GElf_Word section;
	Elf *elf;
	const char *name =
		dwfl_module_getsym_info(module, index, &entry, &address, &section, &elf, NULL);
	int type = name ? GELF_ST_TYPE(entry.st_info) : STT_NOTYPE;
	struct symbol symbol = { .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
				 .is_indirect = type == STT_GNU_IFUNC,
				 .is_thread_local = type == STT_TLS };

	*file += type == STT_FILE;
	if (!name || !*name || section == SHN_UNDEF || type == STT_SECTION || type == STT_FILE)
		return;
	symbol.name = strchr(name, '@') ? arena_strndup(name, strcspn(name, "@")) : name;
	symbol.address = symbol.is_thread_local ? entry.st_value : address;
	symbol.size = entry.st_size;
	symbol.is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL;
	symbol.file = symbol.is_global ? 0 : *file;
	symbol.section = section;
	if (info->kind != DEBUGINFO_PROGRAM) {
		const char *holder = section_name(elf, section);

		symbol.is_init = !strncmp(holder, ".init", 5) ||
				 (info->kind == DEBUGINFO_KERNEL && !strncmp(holder, ".exit", 5));
		symbol.is_per_cpu = !strcmp(holder, ".data..percpu");
	}
	vector_push(list, symbol);
}

/* Among aliases the best name comes first: global, and with the fewest leading underscores. */
static int compare_aliases(const void *left_item, const void *right_item)
{
	const struct symbol *left = left_item, *right = right_item;

	if (!left->size != !right->size)
		return left->size ? -1 : 1;
	if (left->is_global != right->is_global)
		return left->is_global ? -1 : 1;
	return (int)strspn(left->name, "_") - (int)strspn(right->name, "_")
		       ?: strcmp(left->name, right->name);
}

/* Sorts by the 16 bits of the address that start at `shift`, and keeps the order otherwise. */
static void distribute(const struct symbol *from, struct symbol *to, size_t count, int shift)
{
	AUTO_FREE uint32_t *next = must_alloc((UINT16_MAX + 2) * sizeof(*next));

	for (size_t i = 0; i < count; i++)
		next[(uint16_t)(from[i].address >> shift) + 1]++;
	for (size_t digit = 1; digit <= UINT16_MAX; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next[(uint16_t)(from[i].address >> shift)]++] = from[i];
}

/* A kernel has so many symbols that qsort() alone would take longer than the rest of pass 2. */
static void sort_symbols(struct symbol *symbols, size_t count)
{
	AUTO_FREE struct symbol *spare = must_alloc(count * sizeof(*spare));

	for (int shift = 0; shift < 64; shift += 32) {
		distribute(symbols, spare, count, shift);
		distribute(spare, symbols, count, shift + 16);
	}
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && symbols[end].address == symbols[first].address)
			end++;
		if (end - first > 1)
			qsort(symbols + first, end - first, sizeof(*symbols), compare_aliases);
	}
}

static bool lies_between(uint64_t address, const struct kallsym *start, const struct kallsym *end)
{
	return start && end && address >= start->address && address < end->address;
}

/* The kernel's own table has no sizes, so each symbol is taken to reach the next. */
static void read_kallsyms(struct kernel *kernel, symbol_list *list)
{
	const kallsym_list *table = kallsyms_of(kernel);
	const struct kallsym *init_start = kallsyms_find(kernel, "_sinittext"),
			     *init_end = kallsyms_find(kernel, "__init_end")
						 ?: kallsyms_find(kernel, "_einittext"),
			     *per_cpu_start = kallsyms_find(kernel, "__per_cpu_start"),
			     *per_cpu_end = kallsyms_find(kernel, "__per_cpu_end");
	const struct kallsym *next = table->items, *end = table->items + table->count;

	list->items = arena_alloc(table->count * sizeof(*list->items));
	list->capacity = table->count;
	vector_each(entry, table) {
		while (next < end && next->address <= entry->address)
			next++;
		list->items[list->count++] = (struct symbol){
			.name = entry->name,
			.address = entry->address,
			.size = next < end ? next->address - entry->address : 0,
			.is_function = kallsym_is_code(entry),
			.is_global = isupper((unsigned char)entry->type),
			.is_init = lies_between(entry->address, init_start, init_end),
			.is_per_cpu = lies_between(entry->address, per_cpu_start, per_cpu_end),
		};
	}
}

static bool has_symbol(const symbol_list *list, const char *name)
{
	vector_each(symbol, list)
		if (!strcmp(symbol->name, name))
			return true;
	return false;
}

static void read_symbols(struct debuginfo *info, symbol_list *list)
{
	struct object *object = debuginfo_object(info);

	if (!object) {
		read_kallsyms(info->session->kernel, list);
		return;
	}

	int count = dwfl_module_getsymtab(object_module(object));
	uint32_t file = 0;

	list->capacity = count > 0 ? count : 0;
	list->items = arena_alloc(list->capacity * sizeof(*list->items));
	for (int i = 1; i < count; i++)
		read_symbol(info, object_module(object), i, &file, list);
	if (!has_symbol(list, "runtime.main"))
		add_go_symbols(info, list);
	if (list->count)
		sort_symbols(list->items, list->count);
}

static void read_kernel_symbols(struct debuginfo *info, symbol_list *list)
{
	struct cache_key key = { 0 };

	cache_key_add_text(&key, SYMBOLS_VERSION);
	kernel_add_to_key(info->session->kernel, &key);
	debuginfo_add_kernel_to_key(info->session->kernel, &key);
	if (symbols_load(&key, list))
		return;
	read_symbols(info, list);
	if (list->count)
		symbols_store(&key, list);
}

const symbol_list *symbols_of(struct debuginfo *info)
{
	struct debuginfo_sources *sources = info->sources;

	if (!sources->symbols) {
		sources->symbols = arena_new(struct symbol_table);
		if (info->kind == DEBUGINFO_KERNEL)
			read_kernel_symbols(info, &sources->symbols->symbols);
		else
			read_symbols(info, &sources->symbols->symbols);
	}
	return &sources->symbols->symbols;
}

const struct symbol *symbol_named(struct debuginfo *info, const char *name)
{
	const struct symbol *local = NULL;

	vector_each(symbol, symbols_of(info)) {
		if (strcmp(symbol->name, name) != 0)
			continue;
		if (symbol->is_global)
			return symbol;
		local = local ?: symbol;
	}
	return local;
}

symbol_list symbols_named(struct debuginfo *info, const char *name)
{
	symbol_list found = { 0 };

	vector_each(symbol, symbols_of(info))
		if (!strcmp(symbol->name, name) &&
		    (!found.count || found.items[found.count - 1].address != symbol->address))
			vector_push(&found, *symbol);
	return found;
}

const struct symbol *symbol_at(struct debuginfo *info, uint64_t address, const char *preferred)
{
	const symbol_list *list = symbols_of(info);
	const struct symbol *found = NULL;
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	/* Labels have no size, and do not end the symbol that they lie in. */
	while (low && !list->items[low - 1].size && list->items[low - 1].address != address)
		low--;
	for (size_t i = low; i-- && list->items[i].address == list->items[low - 1].address;) {
		const struct symbol *symbol = &list->items[i];

		if (symbol->is_thread_local || address - symbol->address >= (symbol->size ?: 1))
			continue;
		if (preferred && !strcmp(symbol->name, preferred))
			return symbol;
		found = symbol;
	}
	return found;
}

bool debuginfo_symbol_address(struct debuginfo *info, const char *name, uint64_t *address)
{
	const struct symbol *symbol = symbol_named(info, name);

	if (symbol)
		*address = symbol->address;
	return symbol;
}

/* Whether `dot` starts a suffix such as ".isra.0". Go's names have dots of their own. */
static bool is_suffix(const char *dot, const char *word)
{
	const size_t length = strlen(word);
	const char *end = dot + 1 + length;

	if (strncmp(dot + 1, word, length) != 0)
		return false;
	/* These two always have a number, and are likely names in Go. */
	if (!strcmp(word, "part") || !strcmp(word, "specialized"))
		return *end == '.' && isdigit((unsigned char)end[1]);
	return !*end || *end == '.';
}

static bool has_suffix(const char *name, const char *word)
{
	for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
		if (is_suffix(dot, word))
			return true;
	return false;
}

size_t symbol_stem_length(const char *name)
{
	static const char *const words[] = {
		"isra", "constprop",  "part",	"cold",	  "lto_priv",
		"llvm", "localalias", "__uniq", "__part", "specialized"
	};

	for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
		for (size_t i = 0; i < COUNT_OF(words); i++)
			if (is_suffix(dot, words[i]))
				return (size_t)(dot - name);
	return strlen(name);
}

bool symbol_is_never_called(const char *name)
{
	return has_suffix(name, "cold") || has_suffix(name, "__part") ||
	       !strncmp(name, "__pfx_", 6) || !strncmp(name, "__cfi_", 6);
}

bool symbol_is_fragment(const char *name)
{
	return symbol_is_never_called(name) || has_suffix(name, "part");
}

bool symbol_is_clone(const char *name)
{
	return symbol_may_lack_result(name) || has_suffix(name, "constprop") ||
	       has_suffix(name, "specialized");
}

bool symbol_may_lack_result(const char *name)
{
	return has_suffix(name, "isra") || has_suffix(name, "part");
}
