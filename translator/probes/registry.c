/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every kind of probe, and handing a probe point to those whose forms it fits. */
#include "translator/probes/form.h"

#define PROBE_KINDS(KIND)                                                                          \
	KIND(lifetime_probes)                                                                      \
	KIND(timer_probes)                                                                         \
	KIND(user_code_probes)                                                                     \
	KIND(kernel_code_probes)

#define DECLARE(kind) extern const struct probe_kind kind;
PROBE_KINDS(DECLARE)

static const form_list *all_forms(void)
{
	static form_list forms;

	if (!forms.count) {
#define ADD(kind) forms_add(&forms, &(kind));
		PROBE_KINDS(ADD)
	}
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

void probes_find_aliases(struct session *session UNUSED, const char *pattern UNUSED,
			 script_list *scripts UNUSED)
{
}

string_list probes_alias_names(void)
{
	return (string_list){ 0 };
}
