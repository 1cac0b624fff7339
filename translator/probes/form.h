/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shapes that probe points may have, and matching a point against one. */
#ifndef SPILE_PROBES_FORM_H
#define SPILE_PROBES_FORM_H

#include "translator/probes/kind.h"

enum argument_type {
	ARGUMENT_NONE,
	ARGUMENT_NUMBER,
	ARGUMENT_STRING,
};

struct form_part {
	const char *name;
	enum argument_type argument;
};

struct form {
	const char *text;
	VECTOR(struct form_part) parts;
	const struct probe_kind *kind;
};

typedef VECTOR(struct form) form_list;

void forms_add(form_list *forms, const struct probe_kind *kind);

/* Sets *exact to `point` with the form's names in place of its wildcards. */
bool form_match(const struct form *form, const struct probe_point *point,
		struct probe_point *exact);

/* Says where `point` parts from all of `forms`, and what could stand there. */
struct diagnostic *forms_explain(struct session *session, const form_list *forms,
				 const struct probe_point *point);

#endif
