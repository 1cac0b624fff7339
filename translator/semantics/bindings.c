// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions that @runtime binds to an entry of the runtime. */
#include <ctype.h>
#include <string.h>

#include "lib/util/text.h"
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

static bool is_identifier(const char *text)
{
	return *text && !isdigit((unsigned char)*text) && !text[identifier_length(text)];
}

/* The name in "KEY=NAME", or NULL. */
static const char *trait_value(const char *trait, const char *key)
{
	size_t length = strlen(key);

	if (strncmp(trait, key, length) != 0 || trait[length] != '=')
		return NULL;
	return is_identifier(trait + length + 1) ? trait + length + 1 : NULL;
}

static bool read_trait(struct routine *routine, struct binding *binding, const char *trait)
{
	if (!strcmp(trait, "pure"))
		routine->is_pure = true;
	else if (!strcmp(trait, "guru"))
		routine->needs_guru = true;
	else if (!strcmp(trait, "safe"))
		binding->is_safe = true;
	else if (!strcmp(trait, "backtraces"))
		binding->takes_backtraces = true;
	else if (!strcmp(trait, "stores"))
		binding->stores = true;
	else if (trait_value(trait, "uses"))
		vector_push(&binding->providers, trait_value(trait, "uses"));
	else if (trait_value(trait, "needs"))
		vector_push(&binding->needs, trait_value(trait, "needs"));
	else if (trait_value(trait, "before_lock"))
		binding->before_lock = trait_value(trait, "before_lock");
	else
		return false;
	return true;
}

void describe_binding(struct routine *routine)
{
	struct binding *binding = arena_new(struct binding);
	const struct node *entry = kid(routine->body, 0);

	routine->binding = binding;
	if (is_identifier(entry->text))
		binding->entry = entry->text;
	else
		report_in(routine, "bad-binding", routine->body->span,
			  "@runtime must start with the name of a C function");
	for (size_t i = 1; i < routine->body->kids.count; i++) {
		const struct node *trait = kid(routine->body, i);

		if (!read_trait(routine, binding, trait->text))
			report_in(routine, "bad-binding", trait->span, "unknown trait of @runtime");
	}
	vector_each(parameter, &routine->function->parameters)
		if (parameter->type == TYPE_UNKNOWN)
			report_in(routine, "bad-binding", parameter->span,
				  "a parameter of a @runtime function must declare its type");
	routine->body->kids.count = 0;
}
