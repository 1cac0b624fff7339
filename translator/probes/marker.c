/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The static markers of <sys/sdt.h>, which a program describes in ELF notes. */
#include <string.h>

#include "translator/debuginfo/symbols.h"
#include "translator/probes/programs.h"
#include "translator/variables/scope.h"

#define MARKER_OWNER "stapsdt"
#define MARKER_NOTE_TYPE 3
#define LARGEST_PAGE 65536

struct marker {
	uint64_t address, semaphore;
	const char *provider, *name, *operands;
};

typedef VECTOR(struct marker) marker_list;

/* A note holds three addresses and then three strings. */
static void add_marker(Elf *elf, const char *note, size_t size, marker_list *markers)
{
	size_t word_size = gelf_getclass(elf) == ELFCLASS64 ? 8 : 4, used = 3 * word_size;
	uint64_t words[3] = { 0 };
	const char *texts[3];
	GElf_Shdr base;

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		if (used >= size || !memchr(note + used, '\0', size - used))
			return;
		memcpy(&words[i], note + i * word_size, word_size);
		texts[i] = note + used;
		used += strlen(texts[i]) + 1;
	}

	/* The second address is where a certain section was, in case the file has been moved. */
	uint64_t shift =
		elf_section_named(elf, ".stapsdt.base", &base) ? base.sh_addr - words[1] : 0;

	vector_push(markers, (struct marker){ words[0] + shift, words[2] ? words[2] + shift : 0,
					      texts[0], texts[1], texts[2] });
}

static marker_list markers_of(Elf *elf)
{
	Elf_Scn *section = elf_section_named(elf, ".note.stapsdt", NULL);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	marker_list markers = { 0 };
	size_t position = 0, owner, body;
	GElf_Nhdr header;

	while (data && (position = gelf_getnote(data, position, &header, &owner, &body))) {
		const char *bytes = data->d_buf;

		if (header.n_type == MARKER_NOTE_TYPE && header.n_namesz == sizeof(MARKER_OWNER) &&
		    memcmp(bytes + owner, MARKER_OWNER, sizeof(MARKER_OWNER)) == 0)
			add_marker(elf, bytes + body, header.n_descsz, &markers);
	}
	return markers;
}

/* DTrace's "gc-start" is "gc__start" in C. */
static bool name_matches(const char *pattern, const char *name)
{
	AUTO_BUFFER struct buffer dashed = { 0 };

	for (const char *at = name; *at; at++) {
		bool is_dash = at[0] == '_' && at[1] == '_';

		buffer_putc(&dashed, is_dash ? '-' : *at);
		at += is_dash;
	}
	return wildcard_matches(pattern, name) || wildcard_matches(pattern, buffer_text(&dashed));
}

/* Whether a writable segment before the one that holds `address` may map the same page. */
static bool shares_file_page(Elf *elf, uint64_t address, uint64_t offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) &&
		    segment.p_vaddr + segment.p_memsz <= address &&
		    segment.p_offset + segment.p_filesz > offset - offset % LARGEST_PAGE)
			return true;
	return false;
}

/* The first code of the file to run once it is loaded, or 0. */
static uint64_t start_up_address(const struct object *object)
{
	const GElf_Ehdr *header = object_header(object);
	bool is_program =
		header->e_type == ET_EXEC || elf_section_named(object_elf(object), ".interp", NULL);
	GElf_Shdr init;

	if (!is_program && elf_section_named(object_elf(object), ".init", &init))
		return init.sh_addr;
	return header->e_entry;
}

static void warn_of_semaphore(const struct probed_file *program, const char *cause,
			      const char *remedy)
{
	if (!program->request.session->options.listing)
		diagnostic_report(diagnostic_hint(
			diagnostic_new(WARNING, "unraised-semaphore", program->request.point.span,
				       "%s %s", program->info->name, cause),
			"%s", remedy));
}

static void set_semaphore(const struct probed_file *program, uint64_t address,
			  struct sp_uprobe_point *point)
{
	uint64_t start_up = start_up_address(program->object), offset;

	if (!object_address_to_offset(program->object, address, &offset)) {
		warn_of_semaphore(
			program,
			"has this marker's semaphore in .bss, where the kernel cannot raise it",
			"define it with __attribute__((section(\".probes\")))");
		return;
	}
	point->semaphore = offset;
	if (!shares_file_page(object_elf(program->object), address, offset))
		return;
	if (start_up && object_address_to_offset(program->object, start_up, &offset)) {
		point->start_up = offset;
		point->semaphore_distance = (sp_long)(address - start_up);
	} else {
		warn_of_semaphore(
			program,
			"has no start-up code, so this marker may fire only in processes that have loaded it already",
			"link it with the C runtime's start files, or with -z separate-loadable-segments");
	}
}

static void add_marker_site(const struct probed_file *program, const struct marker *marker)
{
	struct request named = request_with(&program->request, "mark", marker->name);
	struct request exact = request_with(&named, "provider", marker->provider);
	struct site *site = add_uprobe_site(program, &exact, marker->address,
					    is_pattern(request_string(&program->request, "mark")));

	if (!site)
		return;

	const struct symbol *function = symbol_at(program->info, marker->address, NULL);
	struct scope *scope = scope_new(program->info);

	if (marker->semaphore)
		set_semaphore(program, marker->semaphore, &site->uprobe);
	scope_add_operands(scope, marker->operands);
	scope->marker_address = marker->address;
	add_text_variable(scope, "$name", marker->name);
	add_text_variable(scope, "$provider", marker->provider);
	site->scope = scope;
	site->function = function ? function->name : NULL;
}

static struct diagnostic *add_markers(const struct probed_file *program)
{
	const struct request *request = &program->request;
	const char *provider = request_string(request, "provider");
	const char *pattern = request_string(request, "mark");
	marker_list markers = markers_of(object_elf(program->object));
	string_list names = { 0 }, providers = { 0 };

	vector_each(marker, &markers) {
		vector_push(&providers, marker->provider);
		if (provider && !name_matches(provider, marker->provider))
			continue;
		vector_push(&names, marker->name);
		if (name_matches(pattern, marker->name))
			add_marker_site(program, marker);
	}

	bool lacks_provider = markers.count && !names.count;
	const char *component = lacks_provider ? "provider" : "mark";
	const char *wanted = request_string(request, component);
	struct diagnostic *problem =
		request_problem(request, component, "no-match", "no match for %s '%s' in %s",
				component, wanted, program->info->name);

	if (!markers.count)
		return diagnostic_hint(problem,
				       "it has no markers at all; they may be in one of its "
				       "libraries, or its build may have left them out");
	if (!suggest(problem, wanted, lacks_provider ? &providers : &names))
		diagnostic_hint(problem, "-l with .provider(\"*\").mark(\"*\") lists its markers");
	return problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	return for_each_program(request, add_markers);
}

const struct probe_kind marker_probes = {
	.forms = (const char *const[]){ PROGRAM_FORMS "{,provider(string).}mark(string)", NULL },
	.resolve = resolve,
};
