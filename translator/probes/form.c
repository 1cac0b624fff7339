/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading forms, matching probe points against them, and explaining a point that fits none. */
#include "translator/probes/form.h"

#include <string.h>

#include "lib/util/buffer.h"

static const char *const argument_texts[] = {
	[ARGUMENT_NONE] = "",
	[ARGUMENT_NUMBER] = "(number)",
	[ARGUMENT_STRING] = "(string)",
};

static void add_form(form_list *forms, const struct probe_kind *kind, const char *text)
{
	struct form form = { .text = text, .kind = kind };

	while (*text) {
		size_t length = strcspn(text, ".(");
		struct form_part part = { .name = arena_strndup(text, length) };

		text += length;
		if (*text == '(')
			part.argument = text[1] == 'n' ? ARGUMENT_NUMBER : ARGUMENT_STRING;
		text += strlen(argument_texts[part.argument]);
		text += *text == '.';
		vector_push(&form.parts, part);
	}
	vector_push(forms, form);
}

/* The first of `stops` in `text` that is outside all braces. */
static const char *find_outside_braces(const char *text, const char *stops)
{
	for (int depth = 0; depth || !strchr(stops, *text); text++)
		depth += (*text == '{') - (*text == '}');
	return text;
}

static void expand_braces(form_list *forms, const struct probe_kind *kind, const char *text)
{
	const char *open = strchr(text, '{');

	if (!open) {
		add_form(forms, kind, text);
		return;
	}
	const char *close = find_outside_braces(open + 1, "}");

	for (const char *choice = open + 1; choice <= close;) {
		const char *end = find_outside_braces(choice, ",}");

		expand_braces(forms, kind,
			      arena_printf("%.*s%.*s%s", (int)(open - text), text,
					   (int)(end - choice), choice, close + 1));
		choice = end + 1;
	}
}

void forms_add(form_list *forms, const struct probe_kind *kind)
{
	for (const char *const *text = kind->forms; *text; text++)
		expand_braces(forms, kind, *text);
}

static enum argument_type type_of(const struct component *component)
{
	if (!component->argument)
		return ARGUMENT_NONE;
	return component->argument->kind == NODE_NUMBER ? ARGUMENT_NUMBER : ARGUMENT_STRING;
}

static bool part_matches(const struct form_part *part, const struct component *component)
{
	return part->argument == type_of(component) &&
	       wildcard_matches(component->name, part->name);
}

struct match {
	const struct form *form;
	const struct probe_point *point;
	struct probe_point *exact;
};

static bool match_from(const struct match *match, size_t index);

/* Matches `component`, which is what is left of the one at `index`, and all that follow it. */
static bool match_component(const struct match *match, struct component component, size_t index)
{
	size_t matched = match->exact->components.count;

	if (matched == match->form->parts.count)
		return false;

	const struct form_part *part = &match->form->parts.items[matched];
	struct component exact = { part->name, component.argument, component.span };

	if (part_matches(part, &component)) {
		vector_push(&match->exact->components, exact);
		if (match_from(match, index + 1))
			return true;
		match->exact->components.count = matched;
	}

	/* "a**b" also stands for "a*" followed by "**b". */
	const char *stars = strstr(component.name, "**");

	if (!stars || part->argument != ARGUMENT_NONE ||
	    !wildcard_matches(arena_strndup(component.name, stars + 1 - component.name),
			      part->name))
		return false;
	exact.argument = NULL;
	vector_push(&match->exact->components, exact);
	component.name = stars;
	return match_component(match, component, index);
}

static bool match_from(const struct match *match, size_t index)
{
	if (index == match->point->components.count)
		return match->exact->components.count == match->form->parts.count;
	return match_component(match, match->point->components.items[index], index);
}

bool form_match(const struct form *form, const struct probe_point *point, struct probe_point *exact)
{
	*exact = *point;
	memset(&exact->components, 0, sizeof(exact->components));
	return match_from(&(struct match){ form, point, exact }, 0);
}

static size_t common_length(const struct form *form, const struct probe_point *point)
{
	size_t length = 0;

	while (length < form->parts.count && length < point->components.count &&
	       part_matches(&form->parts.items[length], &point->components.items[length]))
		length++;
	return length;
}

/* What may follow the first `length` components of `point`: all of it, or what is called `name`. */
static const char *choices_after(const form_list *forms, const struct probe_point *point,
				 size_t length, const char *name, string_list *names)
{
	AUTO_BUFFER struct buffer text = { 0 };
	string_list choices = { 0 };

	vector_each(form, forms) {
		if (form->parts.count == length || common_length(form, point) != length)
			continue;
		const struct form_part *part = &form->parts.items[length];

		add_once(names, part->name);
		if (!name || strcmp(name, part->name) == 0)
			add_once(&choices,
				 arena_printf("%s%s", part->name, argument_texts[part->argument]));
	}
	vector_each(choice, &choices)
		buffer_printf(&text, "%s%s", text.length ? ", " : "", *choice);
	return text.length ? arena_strdup(buffer_text(&text)) : NULL;
}

static struct diagnostic *mismatch(const struct probe_point *point, size_t index, const char *why)
{
	struct span span = point->components.items[index].span;

	if (!span.origin)
		span.origin = point->span.origin;
	return diagnostic_new(SEMANTIC_ERROR, "unknown-probe-point", span,
			      "probe point mismatch: '%s' %s", probe_point_text(point), why);
}

struct diagnostic *forms_explain(struct session *session, const form_list *forms,
				 const struct probe_point *point)
{
	size_t length = 0;

	vector_each(form, forms)
		if (common_length(form, point) > length)
			length = common_length(form, point);

	string_list names = length ? (string_list){ 0 } : probes_alias_names(session);
	const char *choices = choices_after(forms, point, length, NULL, &names);

	if (length == point->components.count)
		return diagnostic_hint(mismatch(point, length - 1, "is incomplete"),
				       "continue it with one of: %s", choices);

	const char *name = point->components.items[length].name;
	const char *spellings = choices_after(forms, point, length, name, &names);

	if (spellings)
		return diagnostic_hint(mismatch(point, length, "has the wrong kind of argument"),
				       "write %s", spellings);

	struct diagnostic *problem = mismatch(point, length, "is not known");

	if (!choices)
		return diagnostic_hint(problem, "nothing may follow '%s'",
				       point->components.items[length - 1].name);
	if (suggest(problem, name, &names))
		return problem;
	if (length)
		return diagnostic_hint(problem, "in place of '%s', write one of: %s", name,
				       choices);
	return diagnostic_hint(problem,
			       "--dump-probe-types and --dump-probe-aliases list them all");
}
