// SPDX-License-Identifier: GPL-2.0-or-later
/* Tapset functions that @runtime binds to a C function, and the traits that describe them. */
#include <ctype.h>
#include <string.h>

#include "lib/util/text.h"
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

enum trait_flag {
	PURE = 0x1,	   /* has no effect, so an unused call can be dropped */
	SAFE = 0x2,	   /* cannot fail */
	GURU = 0x4,	   /* needs -g */
	STORES = 0x8,	   /* allocates from the script's memory */
	BACKTRACES = 0x10, /* takes backtraces as they are, not as text */
	ANY_TASK = 0x20,   /* does not depend on the task, CPU or registers that the probe has */
	NO_REGS = 0x40,	   /* does not depend on its registers */
};

#define NEEDS(name) SP_CAPABILITY_BIT(SP_CAP_##name)
#define NEEDS_USER_TABLES (NEEDS(STACK) | NEEDS(USTACK) | NEEDS(SCRIPT_FRAMES))

static const struct trait {
	const char *name;
	unsigned int flags;
	unsigned int capabilities;
	const char *provider; /* NAME of sp_NAME_provider */
	const char *before_lock;
} traits[] = {
	{ "pure", .flags = PURE },
	{ "safe", .flags = SAFE },
	{ "guru", .flags = GURU },
	{ "stores", .flags = STORES },
	{ "backtraces", .flags = BACKTRACES },
	{ "no_regs", .flags = NO_REGS },
	{ "any_task", .flags = ANY_TASK | NO_REGS },

	/* Reads the frames of a backtrace that it is given. */
	{ "frames", BACKTRACES, NEEDS(STACK), "stack", NULL },
	/* Captures a stack: the kernel's, the user's, or the one that the probe is in. */
	{ "kernel_stack", STORES, NEEDS(STACK), "stack", NULL },
	{ "user_stack", STORES, NEEDS_USER_TABLES, "stack", "sp_prepare_user_stack" },
	{ "probed_stack", STORES, NEEDS(STACK), "stack", "sp_prepare_probed_stack" },
	/* Has staprun load the programs that user addresses belong to. */
	{ "user_objects", 0, NEEDS_USER_TABLES, "stack", NULL },
	/* Looks symbols up in the module: those of a backtrace, or of the current process. */
	{ "names", 0, NEEDS(STACK) | NEEDS(NAMES), "stack", NULL },
	{ "current_names", 0, NEEDS(STACK) | NEEDS(NAMES), "stack", "sp_prepare_user_names" },
	{ "lines", 0, NEEDS(STACK) | NEEDS(LINES), "stack", NULL },
	{ "kernel_lines", 0, NEEDS(STACK) | NEEDS(KERNEL_LINES), "stack", NULL },
	{ "source", 0, NEEDS(STACK) | NEEDS(SOURCE), "stack", NULL },
	{ "profile", 0, NEEDS(STACK) | NEEDS(PROFILE) | NEEDS(SOURCE), "stack", NULL },

	{ "counters", .before_lock = "sp_prepare_counters" },
	{ "deferred", STORES, .provider = "deferred" },
	{ "host", 0, NEEDS(HOST), "host", NULL },
	{ "input", .capabilities = NEEDS(INPUT) },
	{ "namespaces", .provider = "namespaces" },
	{ "target_set", .provider = "target_set" },
	{ "time_zone", 0, NEEDS(TIME_ZONE), "time_zone", NULL },
};

static bool is_identifier(const char *text)
{
	return *text && !isdigit((unsigned char)*text) && !text[identifier_length(text)];
}

static bool add_trait(struct routine *routine, struct binding *binding, const char *name)
{
	for (const struct trait *trait = traits; trait < traits + COUNT_OF(traits); trait++) {
		if (strcmp(trait->name, name) != 0)
			continue;
		routine->is_pure |= (trait->flags & PURE) != 0;
		routine->needs_guru |= (trait->flags & GURU) != 0;
		binding->is_safe |= (trait->flags & SAFE) != 0;
		binding->stores |= (trait->flags & STORES) != 0;
		binding->runs_in_any_task |= (trait->flags & ANY_TASK) != 0;
		binding->ignores_registers |= (trait->flags & NO_REGS) != 0;
		binding->takes_backtraces |= (trait->flags & BACKTRACES) != 0;
		binding->capabilities |= trait->capabilities;
		if (trait->provider)
			add_once(&binding->providers, trait->provider);
		if (trait->before_lock)
			binding->before_lock = trait->before_lock;
		return true;
	}
	return false;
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

		if (!add_trait(routine, binding, trait->text))
			report_in(routine, "bad-binding", trait->span,
				  "unknown trait '%s' of @runtime", trait->text);
	}
	vector_each(parameter, &routine->function->parameters)
		if (parameter->type == TYPE_UNKNOWN)
			report_in(routine, "bad-binding", parameter->span,
				  "a parameter of a @runtime function must declare its type");
	routine->body->kids.count = 0;
}
