// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds types and enumerators by name: in BTF, then in DWARF, then in the kernel for a module. */
#include <string.h>

#include "lib/util/buffer.h"
#include "translator/abi.h"
#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/sources.h"

/* The kinds of type that a name is looked up in, in order. */
static const struct family {
	const char *keyword;
	unsigned int btf_category, index_kind;
	int tag;
} families[] = {
	{ "struct", BTF_STRUCTS, INDEX_STRUCT, DW_TAG_structure_type },
	{ "class", 0, INDEX_STRUCT, DW_TAG_class_type },
	{ "union", BTF_UNIONS, INDEX_UNION, DW_TAG_union_type },
	{ "enum", BTF_ENUMS, INDEX_ENUM, DW_TAG_enumeration_type },
	{ "", BTF_TYPEDEFS, INDEX_TYPEDEF, DW_TAG_typedef },
};

struct type_name {
	const struct family *family; /* NULL if no keyword chose one */
	const char *name;
	unsigned int pointer_levels;
};

static bool is_word(const char *start, size_t length, const char *word)
{
	return length == strlen(word) && !strncmp(start, word, length);
}

static struct type_name parse_type_name(const char *text)
{
	AUTO_BUFFER struct buffer name = { 0 };
	struct type_name parsed = { 0 };
	size_t length;

	for (; *text; text += length ?: 1) {
		const struct family *family = NULL;

		/* Template arguments are kept as they are written. */
		length = strcspn(text, " \t*<");
		if (text[length] == '<' && strrchr(text + length, '>'))
			length = (size_t)(strrchr(text, '>') - text) + 1 +
				 strcspn(strrchr(text, '>') + 1, " \t*");
		parsed.pointer_levels += *text == '*';
		for (size_t i = 0; length && i < COUNT_OF(families); i++)
			if (is_word(text, length, families[i].keyword))
				family = &families[i];
		if (family)
			parsed.family = family;
		else if (length && !is_word(text, length, "const") &&
			 !is_word(text, length, "volatile") && !is_word(text, length, "__user"))
			buffer_printf(&name, "%s%.*s", name.length ? " " : "", (int)length, text);
	}
	parsed.name = arena_strdup(buffer_text(&name));
	return parsed;
}

/* C's own integers, which compilers spell in many ways and describe only where they are used. */
static const struct ctype *builtin_type(struct debuginfo *info, const char *name)
{
	unsigned int size = 4, longs = 0;
	bool is_signed = true;
	size_t length;

	if (!strcmp(name, "void"))
		return &ctype_void;
	for (const char *word = name; *word; word += length + (word[length] == ' ')) {
		length = strcspn(word, " ");
		if (is_word(word, length, "unsigned"))
			is_signed = false;
		else if (is_word(word, length, "char"))
			size = 1;
		else if (is_word(word, length, "short"))
			size = 2;
		else if (is_word(word, length, "long"))
			size = longs++ ? 8 : info->abi->word_size;
		else if (!is_word(word, length, "int") && !is_word(word, length, "signed"))
			return NULL;
	}
	return *name ? ctype_integer(size, is_signed) : NULL;
}

static const struct ctype *find_in_btf(struct debuginfo *info, const struct family *family,
				       const char *name)
{
	btf_match_list matches = btf_search(info, name, family->btf_category);

	return matches.count ? matches.items[0].type : NULL;
}

static const struct ctype *find_in_dwarf(struct debuginfo *info, const struct family *family,
					 const char *name)
{
	match_list matches = index_search(info, name, family->index_kind);

	vector_each(match, &matches)
		if (!strcmp(match->qualified_name, name))
			return ctype_from_die(info, &match->die);
	return matches.count ? ctype_from_die(info, &matches.items[0].die) : NULL;
}

/* The kernel, whose types its modules and headers share; NULL for anything else. */
static struct debuginfo *kernel_behind(struct debuginfo *info)
{
	struct debuginfo *kernel = NULL;

	if (info->kind == DEBUGINFO_MODULE || info->sources->is_kernel_header)
		error_free(debuginfo_open_kernel(info->session, &kernel));
	return kernel;
}

static const struct ctype *
find_with(const struct ctype *(*find)(struct debuginfo *, const struct family *, const char *),
	  struct debuginfo *info, struct type_name wanted)
{
	for (size_t i = 0; info && i < COUNT_OF(families); i++) {
		const struct ctype *type = !wanted.family || wanted.family == &families[i]
						   ? find(info, &families[i], wanted.name)
						   : NULL;

		if (type)
			return type;
	}
	return NULL;
}

static const struct ctype *with_pointers(const struct ctype *type, struct debuginfo *info,
					 struct type_name wanted)
{
	for (unsigned int i = 0; type && i < wanted.pointer_levels; i++)
		type = ctype_pointer_to(type, info);
	return type;
}

static const struct ctype *find_named(struct debuginfo *info, struct type_name wanted)
{
	const struct ctype *type = wanted.family ? NULL : builtin_type(info, wanted.name);

	if (type || strpbrk(wanted.name, "?["))
		return type;
	type = find_with(find_in_btf, info, wanted)
		       ?: find_with(find_in_btf, kernel_behind(info), wanted);
	/* The kernel's BTF has all the types of its DWARF, whose index is costly to load. */
	if (!type && (info->kind != DEBUGINFO_KERNEL || btf_absence(info)))
		type = find_with(find_in_dwarf, info, wanted);
	if (!type && kernel_behind(info))
		type = find_named(kernel_behind(info), wanted);
	return type;
}

const struct ctype *ctype_find(struct debuginfo *info, const char *text)
{
	static const struct ctype missing;
	const struct ctype *type = name_table_get(&info->sources->types_by_text, text);

	if (!type) {
		struct type_name wanted = parse_type_name(text);

		type = with_pointers(find_named(info, wanted), info, wanted) ?: &missing;
		name_table_put(&info->sources->types_by_text, arena_strdup(text), type);
	}
	return type == &missing ? NULL : type;
}

const struct ctype *ctype_find_in_unit(struct debuginfo *info, Dwarf_Die *die, const char *text)
{
	struct type_name wanted = parse_type_name(text);
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		if (wanted.family && wanted.family != &families[i])
			continue;
		die_each_child(child, &unit)
			if (dwarf_tag(child) == families[i].tag &&
			    !strcmp(dwarf_diename(child) ?: "", wanted.name) &&
			    !dwarf_hasattr(child, DW_AT_declaration))
				return with_pointers(ctype_from_die(info, child), info, wanted);
	}
	return NULL;
}

bool ctype_find_enumerator(struct debuginfo *info, const char *name, int64_t *value)
{
	match_list matches = { 0 };

	vector_each(enumerator, btf_enumerators(info)) {
		if (!strcmp(enumerator->name, name)) {
			*value = enumerator->value;
			return true;
		}
	}
	if (btf_absence(info) && !has_wildcards(name))
		matches = index_search(info, name, INDEX_ENUMERATOR);
	if (matches.count) {
		*value = (int64_t)die_number(&matches.items[0].die, DW_AT_const_value, 0);
		return true;
	}
	return kernel_behind(info) && ctype_find_enumerator(kernel_behind(info), name, value);
}

string_list ctype_names(struct debuginfo *info)
{
	return btf_absence(info) ? index_names(info, INDEX_TYPES) : btf_names(info, BTF_TYPES);
}

string_list ctype_enumerator_names(struct debuginfo *info)
{
	string_list names = { 0 };

	if (btf_absence(info))
		return index_names(info, INDEX_ENUMERATOR);
	vector_each(enumerator, btf_enumerators(info))
		vector_push(&names, enumerator->name);
	return names;
}
