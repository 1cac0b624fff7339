/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls that a program makes into other files, through its procedure linkage table. */
#include <inttypes.h>

#include "lib/object/plt.h"
#include "lib/util/name_table.h"
#include "translator/probes/programs.h"
#include "translator/variables/scope.h"

static const char *slot_key(uint64_t address)
{
	return arena_printf("%" PRIx64, address);
}

static void add_slot_names(Elf *elf, Elf_Data *relocations, Elf_Scn *table,
			   struct name_table *names)
{
	Elf_Data *symbols = elf_getdata(table, NULL);
	GElf_Rela relocation;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!relocations || !symbols || !gelf_getshdr(table, &header))
		return;
	for (int i = 0; read_relocation(relocations, i, &relocation); i++)
		if (GELF_R_SYM(relocation.r_info) &&
		    gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			name_table_put(names, slot_key(relocation.r_offset),
				       elf_strptr(elf, header.sh_link, symbol.st_name));
}

/* The symbols that the dynamic linker writes, by the address that it writes them to. */
static struct name_table slot_names(Elf *elf)
{
	struct name_table names = { 0 };
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
			add_slot_names(elf, elf_getdata(section, NULL),
				       elf_getscn(elf, header.sh_link), &names);
	return names;
}

static struct scope *scope_of(const struct probed_file *program, const char *name, bool is_return)
{
	struct scope *scope = scope_new(program->info);

	add_text_variable(scope, "$name", name);
	if (is_return)
		scope_add(scope, (struct scope_variable){
					 .name = "return",
					 .value = node_call((struct span){ 0 }, "returnval", 0),
				 });
	return scope;
}

static struct diagnostic *add_stub(const struct probed_file *program, uint64_t address,
				   const char *name, bool is_one_of_many)
{
	struct request exact = request_with(&program->request, "plt", name);
	bool is_return = request_has(&exact, "return");
	struct diagnostic *problem = is_return ? check_function_returns(&exact, name) : NULL;
	struct site *site =
		problem ? NULL : add_uprobe_site(program, &exact, address, is_one_of_many);

	if (!site)
		return problem;
	site->function = name;
	site->scope = scope_of(program, name, is_return);
	if (is_return) {
		pair_with_entry(site, scope_of(program, name, false));
		follow_plt_calls(name, &site->uprobe);
	}
	return NULL;
}

static struct diagnostic *add_stubs(const struct probed_file *program)
{
	const struct request *request = &program->request;
	const char *pattern = request_string(request, "plt") ? request_string(request, "plt") : "*";
	struct diagnostic *problem = NULL;
	struct name_table slots = slot_names(object_elf(program->object));
	plt_pieces stubs = decode_plt(program->object);
	string_list names = { 0 };

	vector_each(stub, &stubs) {
		const char *name = name_table_get(&slots, slot_key(stub->got_slot));

		if (!name)
			continue;
		vector_push(&names, name);
		if (wildcard_matches(pattern, name))
			keep_first(&problem,
				   add_stub(program, stub->entry, name, is_pattern(pattern)));
	}
	free(stubs.items);
	if (problem)
		return problem;
	problem =
		request_problem(request, "plt", "no-match", "%s has no PLT entry that matches '%s'",
				program->info->name, pattern);
	if (!suggest(problem, pattern, &names))
		diagnostic_hint(problem,
				"probe the function itself, with .library(...).function(...)");
	return problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	return for_each_program(request, add_stubs);
}

const struct probe_kind plt_probes = {
	.forms = (const char *const[]){ PROGRAM_FORMS "plt{,(string)}{,.return}", NULL },
	.resolve = resolve,
};
