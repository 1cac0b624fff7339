/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every kind of probe, and handing a probe point to those whose forms it fits. */
#include "lib/util/name_table.h"
#include "translator/probes/form.h"
#include "translator/syntax/library.h"

#define PROBE_KINDS(KIND)                                                                          \
	KIND(lifetime_probes)                                                                      \
	KIND(timer_probes)                                                                         \
	KIND(user_code_probes)                                                                     \
	KIND(marker_probes)                                                                        \
	KIND(plt_probes)                                                                           \
	KIND(task_probes)                                                                          \
	KIND(kernel_code_probes)                                                                   \
	KIND(tracepoint_probes)                                                                    \
	KIND(syscall_probes)                                                                       \
	KIND(perf_probes)                                                                          \
	KIND(watchpoint_probes)                                                                    \
	KIND(procfs_probes)                                                                        \
	KIND(netfilter_probes)

#define DECLARE(kind) extern const struct probe_kind kind;
#define LIST(kind) &kind,

PROBE_KINDS(DECLARE)

static const struct probe_kind *const kinds[] = { PROBE_KINDS(LIST) };

static const form_list *all_forms(void)
{
	static form_list forms;

	if (!forms.count)
		for (size_t i = 0; i < COUNT_OF(kinds); i++)
			forms_add(&forms, kinds[i]);
	return &forms;
}

struct diagnostic *probes_resolve(struct session *session, const struct probe_point *point,
				  site_list *sites)
{
	struct request request = { .session = session, .sites = sites };
	struct diagnostic *first_problem = NULL;
	size_t count_before = sites->count;

	vector_each(form, all_forms())
		if (form_match(form, point, &request.point))
			keep_first(&first_problem, form->kind->resolve(&request));
	if (sites->count > count_before)
		return NULL;
	return first_problem ? first_problem : forms_explain(session, all_forms(), point);
}

string_list probes_forms(void)
{
	string_list texts = { 0 };

	vector_each(form, all_forms())
		vector_push(&texts, form->text);
	return texts;
}

static script_list *make_family(struct session *session, const struct probe_kind *kind,
				const char *family)
{
	AUTO_BUFFER struct buffer text = { 0 }, exact_text = { 0 };
	const char *name = arena_printf("<%s aliases>", family);
	script_list *scripts = arena_new(script_list);

	kind->write_aliases(session, family, &text, &exact_text);

	struct script *plain =
		library_parse_generated(session, name, arena_strdup(buffer_text(&text)));
	struct script *exact =
		library_parse_generated(session, name, arena_strdup(buffer_text(&exact_text)));

	if (!plain || !exact)
		return scripts;
	vector_each(alias, &exact->aliases)
		(*alias)->shuns_wildcards = true;
	vector_push(scripts, plain);
	vector_push(scripts, exact);
	return scripts;
}

void probes_find_aliases(struct session *session, const char *pattern, script_list *scripts)
{
	static struct name_table made;

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		for (const char *const *family = kinds[i]->alias_families; family && *family;
		     family++) {
			if (!wildcard_matches(pattern, *family))
				continue;
			if (!name_table_get(&made, *family))
				name_table_put(&made, *family,
					       make_family(session, kinds[i], *family));
			vector_each(script, (script_list *)name_table_get(&made, *family))
				vector_push(scripts, *script);
		}
	}
}

string_list probes_alias_names(struct session *session)
{
	string_list names = { 0 }, library = library_names(session, LIBRARY_ALIAS);

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		for (const char *const *family = kinds[i]->alias_families; family && *family;
		     family++)
			vector_push(&names, *family);
	vector_each(name, &library)
		vector_push(&names, *name);
	return names;
}
