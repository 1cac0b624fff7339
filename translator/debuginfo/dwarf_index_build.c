// SPDX-License-Identifier: GPL-2.0-or-later
/* The walk over an object's DWARF that makes its index. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty/splay-tree.h>

#include "lib/util/name_table.h"
#include "translator/debuginfo/dwarf_index.h"

struct text {
	uint32_t offset;
	unsigned int kinds; /* that are listed under it already */
};

struct pending {
	Dwarf_Die die;
	enum index_kind kind;
};

struct builder {
	Dwarf *dwarf;
	struct buffer entries, texts;
	struct name_table known_texts;
	/* A definition lies outside its C++ scope, and may come before its declaration. */
	splay_tree scopes;
	struct buffer pending;
	bool has_scopes; /* the unit's language does */
	bool has_rust;	 /* some unit so far is in Rust */
	bool is_storable;
};

static struct text *intern(struct builder *builder, const char *name)
{
	struct text *text = name_table_get(&builder->known_texts, name);

	if (text)
		return text;
	text = arena_new(struct text);
	text->offset = (uint32_t)builder->texts.length;
	buffer_append(&builder->texts, name, strlen(name) + 1);
	name_table_put(&builder->known_texts, name, text);
	return text;
}

static void locate(struct builder *builder, Dwarf_Die *die, struct index_entry *entry)
{
	Dwarf *owner = dwarf_cu_getdwarf(die->cu);
	Dwarf_Die again;

	entry->die = dwarf_dieoffset(die);
	entry->file = owner == builder->dwarf ? INDEX_IN_MAIN_FILE : INDEX_IN_SHARED_FILE;
	if ((owner == builder->dwarf || owner == dwarf_getalt(builder->dwarf)) &&
	    dwarf_offdie(owner, entry->die, &again) && again.addr == die->addr)
		return;
	/* It is in a split unit or in .debug_types. */
	entry->die = (uintptr_t)die->addr;
	entry->file = INDEX_IN_MEMORY;
	builder->is_storable = false;
}

/* False if the name is listed already and is of a kind that is listed once. */
static bool add_entry(struct builder *builder, Dwarf_Die *die, const char *scope,
		      enum index_kind kind)
{
	const char *name = dwarf_diename(die);
	struct index_entry entry = { .kind = kind };
	struct text *text;

	if (!name)
		return true;
	text = intern(builder, *scope ? arena_printf("%s%s", scope, name) : name);
	if (text->kinds & kind & (INDEX_TYPES | INDEX_ENUMERATOR))
		return false;
	text->kinds |= kind;
	entry.is_rust = builder->has_rust && die_language(die) == LANGUAGE_RUST;
	entry.qualified_name = text->offset;
	entry.name = text->offset + (uint32_t)strlen(scope);
	locate(builder, die, &entry);
	buffer_append(&builder->entries, &entry, sizeof(entry));
	return true;
}

static void note_scope(struct builder *builder, Dwarf_Die *die, const char *scope)
{
	if (*scope)
		splay_tree_insert(builder->scopes, (splay_tree_key)die->addr,
				  (splay_tree_value)scope);
}

static void add_definition(struct builder *builder, Dwarf_Die *die, enum index_kind kind)
{
	if (builder->has_scopes)
		buffer_append(&builder->pending, &(struct pending){ *die, kind },
			      sizeof(struct pending));
	else
		add_entry(builder, die, "", kind);
}

static const char *declared_scope(struct builder *builder, Dwarf_Die *die)
{
	Dwarf_Die declaration = die_origin(die), specified;
	splay_tree_node found;

	if (die_reference(&declaration, DW_AT_specification, &specified))
		declaration = specified;
	found = splay_tree_lookup(builder->scopes, (splay_tree_key)declaration.addr);
	return found ? (const char *)found->value : ""; // NOLINT(performance-no-int-to-ptr)
}

static const char *inner_scope(Dwarf_Die *die, const char *scope)
{
	const char *name = dwarf_diename(die);

	return name ? arena_printf("%s%s::", scope, name) : scope;
}

static void add_enum(struct builder *builder, Dwarf_Die *die, const char *scope)
{
	if (dwarf_hasattr(die, DW_AT_declaration))
		return;
	add_entry(builder, die, scope, INDEX_ENUM);
	if (dwarf_hasattr(die, DW_AT_enum_class))
		scope = inner_scope(die, scope);
	/* Most are repeats of a header's, which their first enumerator gives away. */
	die_each_child(enumerator, die)
		if (dwarf_tag(enumerator) == DW_TAG_enumerator &&
		    !add_entry(builder, enumerator, scope, INDEX_ENUMERATOR) && dwarf_diename(die))
			break;
}

static bool has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges) ||
	       dwarf_hasattr(die, DW_AT_entry_pc);
}

/* The linker sets its address to 0, and those of what is inlined in it to offsets from there. */
static bool is_discarded(Dwarf_Die *function)
{
	Dwarf_Addr address;

	return !dwarf_hasattr(function, DW_AT_ranges) && !dwarf_lowpc(function, &address) &&
	       !address;
}

static void walk(struct builder *builder, Dwarf_Die *parent, const char *scope, bool in_function,
		 int depth);

static void visit(struct builder *builder, Dwarf_Die *die, const char *scope, bool in_function,
		  int depth)
{
	int tag = dwarf_tag(die);

	switch (tag) {
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
		note_scope(builder, die, scope);
		if (has_code(die))
			add_definition(builder, die,
				       tag == DW_TAG_subprogram ? INDEX_FUNCTION : INDEX_INLINED);
		/* fall through */
	case DW_TAG_lexical_block:
		/* gcc may leave a lambda in a function that is itself only declared. */
		if ((builder->has_scopes || !dwarf_hasattr(die, DW_AT_declaration)) &&
		    !is_discarded(die))
			walk(builder, die, "", true, depth + 1);
		break;
	case DW_TAG_member:
	case DW_TAG_variable:
		if (in_function || (tag == DW_TAG_member && !dwarf_hasattr(die, DW_AT_declaration)))
			break;
		note_scope(builder, die, scope);
		if (dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value))
			add_definition(builder, die, INDEX_VARIABLE);
		break;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		if (!dwarf_hasattr(die, DW_AT_declaration))
			add_entry(builder, die, scope,
				  tag == DW_TAG_union_type ? INDEX_UNION : INDEX_STRUCT);
		/* fall through */
	case DW_TAG_namespace:
	case DW_TAG_module:
		if (builder->has_scopes)
			walk(builder, die, inner_scope(die, scope), false, depth + 1);
		break;
	case DW_TAG_common_block:
		walk(builder, die, scope, false, depth + 1);
		break;
	case DW_TAG_enumeration_type:
		add_enum(builder, die, scope);
		if (builder->has_rust) /* whose enums have methods */
			walk(builder, die, inner_scope(die, scope), false, depth + 1);
		break;
	case DW_TAG_typedef:
	case DW_TAG_base_type:
		add_entry(builder, die, scope, INDEX_TYPEDEF);
		break;
	default:
		break;
	}
}

static void walk(struct builder *builder, Dwarf_Die *parent, const char *scope, bool in_function,
		 int depth)
{
	if (depth > DIE_DEPTH_LIMIT)
		return;
	die_each_child(child, parent)
		visit(builder, child, scope, in_function, depth);
}

static void walk_units(struct builder *builder, Dwarf *dwarf)
{
	Dwarf_Die unit, split;
	uint8_t type;

	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit, &split);) {
		Dwarf_Die *root = type == DW_UT_skeleton && split.addr ? &split : &unit;
		enum language language = die_language(root);

		builder->has_scopes = language != LANGUAGE_C;
		builder->has_rust |= language == LANGUAGE_RUST;
		walk(builder, root, "", false, 0);
	}
}

static int compare_entries(const void *left_item, const void *right_item, void *texts)
{
	const struct index_entry *left = left_item, *right = right_item;
	int order = left->name == right->name
			    ? 0
			    : strcmp((char *)texts + left->name, (char *)texts + right->name);

	return order ?: (left->die > right->die) - (left->die < right->die);
}

static void write_index(struct builder *builder, struct buffer *index)
{
	struct index_header header = { builder->entries.length / sizeof(struct index_entry) };

	if (header.entry_count)
		qsort_r(builder->entries.bytes, header.entry_count, sizeof(struct index_entry),
			compare_entries, builder->texts.bytes);
	buffer_append(index, &header, sizeof(header));
	buffer_append(index, buffer_text(&builder->entries), builder->entries.length);
	buffer_append(index, builder->texts.bytes, builder->texts.length);
}

bool index_build(Dwarf *dwarf, struct buffer *index)
{
	struct builder builder = { .dwarf = dwarf, .is_storable = true };

	builder.scopes = splay_tree_new(splay_tree_compare_pointers, NULL, NULL);
	intern(&builder, "");
	walk_units(&builder, dwarf);
	if (dwarf_getalt(dwarf))
		walk_units(&builder, dwarf_getalt(dwarf));
	for (size_t at = 0; at < builder.pending.length; at += sizeof(struct pending)) {
		struct pending *pending = (struct pending *)(builder.pending.bytes + at);

		add_entry(&builder, &pending->die, declared_scope(&builder, &pending->die),
			  pending->kind);
	}
	write_index(&builder, index);
	splay_tree_delete(builder.scopes);
	buffer_free(&builder.pending);
	buffer_free(&builder.entries);
	buffer_free(&builder.texts);
	return builder.is_storable;
}
