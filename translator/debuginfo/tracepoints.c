// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracepoints, known by the function that the kernel defines to call each one's probes. */
#include <string.h>

#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/sources.h"

#define ITERATOR_PREFIX "__traceiter_"

static void add_tracepoint(tracepoint_list *found, const char *iterator, const struct ctype *type)
{
	struct ctype *prototype;

	/* The first parameter is the probe's own data. */
	if (!ctype_members(type)->count)
		return;
	prototype = arena_copy(type, sizeof(*type));
	prototype->members.items++;
	prototype->members.capacity = --prototype->members.count;
	vector_push(found, (struct tracepoint){ iterator + strlen(ITERATOR_PREFIX), prototype });
}

struct error *debuginfo_tracepoints(struct debuginfo *info, const char *pattern,
				    tracepoint_list *found)
{
	const char *iterators = arena_printf(ITERATOR_PREFIX "%s", pattern);
	btf_match_list functions = btf_search(info, iterators, BTF_FUNCTIONS);
	match_list entries;

	vector_each(function, &functions)
		add_tracepoint(found, function->name, function->type);
	if (!btf_absence(info))
		return NULL;
	if (!debuginfo_has_dwarf(info))
		return error_advise(error_new("tracepoints are found by BTF or DWARF, but %s",
					      btf_absence(info)),
				    "%s", debuginfo_remedy(info));
	entries = index_search(info, iterators, INDEX_FUNCTION);
	vector_each(entry, &entries)
		add_tracepoint(found, entry->name, ctype_from_die(info, &entry->die));
	return NULL;
}
