// SPDX-License-Identifier: GPL-2.0-or-later
/* Helpers for DIEs. */
#include "translator/debuginfo/die.h"

#include <string.h>

#include "lib/util/text.h"
#include "translator/debuginfo/sources.h"

/* Newer than the oldest dwarf.h that is supported. */
#define LANG_C17 0x2c
#define LANG_FORTRAN18 0x2d
#define LANG_ADA2005 0x2e
#define LANG_ADA2012 0x2f

Dwarf_Die *die_first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
	return dwarf_child(parent, child) ? NULL : child;
}

Dwarf_Die *die_keep(const Dwarf_Die *die)
{
	return arena_copy(die, sizeof(*die));
}

bool die_flag(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute storage;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, attribute, &storage), &flag) && flag;
}

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise)
{
	Dwarf_Attribute storage;
	int64_t value;

	return attribute_constant(dwarf_attr_integrate(die, attribute, &storage), &value)
		       ? (uint64_t)value
		       : otherwise;
}

Dwarf_Die *die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute storage;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &storage), result);
}

const char *die_string(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute storage;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &storage));
}

Dwarf_Die die_source_unit(Dwarf_Die *die)
{
	Dwarf_Die origin = die_origin(die), unit = *die;

	/* dwz moves what units share to partial ones, which have no name or language. */
	if (!dwarf_diecu(&origin, &unit, NULL, NULL) || dwarf_tag(&unit) == DW_TAG_partial_unit)
		dwarf_diecu(die, &unit, NULL, NULL);
	return unit;
}

enum language die_language(Dwarf_Die *die)
{
	Dwarf_Die unit = die_source_unit(die);

	switch (dwarf_srclang(&unit)) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
		return LANGUAGE_C;
	case DW_LANG_Rust:
		return LANGUAGE_RUST;
	case DW_LANG_Go:
		return LANGUAGE_GO;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
		return LANGUAGE_FORTRAN;
	case DW_LANG_Ada83:
	case DW_LANG_Ada95:
	case LANG_ADA2005:
	case LANG_ADA2012:
		return LANGUAGE_ADA;
	default:
		return LANGUAGE_CXX;
	}
}

static const char *producer_of(Dwarf_Die *die)
{
	Dwarf_Die unit = die_source_unit(die);

	return die_string(&unit, DW_AT_producer) ?: "";
}

bool die_is_from_gcc(Dwarf_Die *die)
{
	return starts_with(producer_of(die), "GNU ");
}

bool die_is_from_llvm(Dwarf_Die *die)
{
	return strstr(producer_of(die), "clang");
}

bool attribute_constant(Dwarf_Attribute *attribute, int64_t *value)
{
	unsigned int form = attribute ? dwarf_whatform(attribute) : 0;
	Dwarf_Word bits;

	if (form == DW_FORM_sdata || form == DW_FORM_implicit_const)
		return !dwarf_formsdata(attribute, value);
	if (!attribute || dwarf_formudata(attribute, &bits))
		return false;
	*value = (int64_t)bits;
	return true;
}

Dwarf_Die die_origin(Dwarf_Die *die)
{
	Dwarf_Die origin = *die, next;
	Dwarf_Attribute storage;

	for (int depth = 0; depth < DIE_DEPTH_LIMIT; depth++) {
		if (!dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &storage), &next))
			break;
		origin = next;
	}
	return origin;
}

bool die_entry_address(Dwarf_Die *die, uint64_t *address)
{
	Dwarf_Addr base, end;

	if (!dwarf_hasattr(die, DW_AT_ranges))
		return !dwarf_entrypc(die, address) || !dwarf_lowpc(die, address);
	/* Beside ranges, DW_AT_low_pc is only a base address. BOLT leaves it at 0. */
	if (dwarf_hasattr(die, DW_AT_entry_pc) && !dwarf_entrypc(die, address))
		return true;
	return dwarf_ranges(die, 0, &base, address, &end) > 0;
}

const char *die_source_path(Dwarf_Die *die, const char *file)
{
	Dwarf_Die unit;
	const char *folder;

	if (!file || *file == '/' || !dwarf_diecu(die, &unit, NULL, NULL))
		return file;
	folder = die_string(&unit, DW_AT_comp_dir);
	if (!folder || *folder != '/')
		return file;
	return arena_printf("%s/%s", folder, strncmp(file, "./", 2) ? file : file + 2);
}

const char *die_declared_file(Dwarf_Die *die)
{
	Dwarf_Attribute storage, *attribute = dwarf_attr_integrate(die, DW_AT_decl_file, &storage);
	Dwarf_Files *files;
	Dwarf_Half version;
	Dwarf_Word number;
	Dwarf_Die unit;

	/* dwarf_decl_file() refuses file 0, which is the main one in clang's DWARF 5. */
	if (dwarf_formudata(attribute, &number) ||
	    !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
	    (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return die_source_path(&unit, dwarf_filesrc(files, number, NULL, NULL));
}

int die_declared_line(Dwarf_Die *die)
{
	return (int)die_number(die, DW_AT_decl_line, 0);
}

static bool find_function(Dwarf_Die *parent, uint64_t address, Dwarf_Die *function, int depth)
{
	bool types_have_code = depth || die_language(parent) != LANGUAGE_C;

	die_each_child(child, parent) {
		int tag = dwarf_tag(child);
		/* Methods, lambdas, nested functions and OpenMP bodies may lie inside other
		 * entries. */
		bool may_nest = tag == DW_TAG_namespace || tag == DW_TAG_module ||
				tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
				(types_have_code &&
				 (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
				  tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type));

		if (tag == DW_TAG_subprogram && dwarf_haspc(child, address) > 0) {
			*function = *child;
			return true;
		}
		if (may_nest && depth < DIE_DEPTH_LIMIT &&
		    find_function(child, address, function, depth + 1))
			return true;
	}
	return false;
}

bool die_function_in_unit(Dwarf_Die *unit, uint64_t address, Dwarf_Die *function)
{
	return find_function(unit, address, function, 0);
}

bool die_function_at(struct debuginfo *info, uint64_t address, Dwarf_Die *function)
{
	Dwarf *dwarf = debuginfo_dwarf(info);
	Dwarf_Die unit, split;

	if (!dwarf)
		return false;
	if (dwarf_addrdie(dwarf, address, &unit) && die_function_in_unit(&unit, address, function))
		return true;
	if (info->kind == DEBUGINFO_KERNEL && dwarf_addrdie(dwarf, address, &unit))
		return false;
	/* clang writes no table of address ranges. */
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, &split);)
		if (dwarf_haspc(&unit, address) > 0)
			return die_function_in_unit(split.addr ? &split : &unit, address, function);
	return false;
}

bool die_is_block_at(Dwarf_Die *die, uint64_t address)
{
	return dwarf_tag(die) == DW_TAG_lexical_block && dwarf_haspc(die, address) > 0;
}

bool die_has_location_list(Dwarf_Die *die)
{
	Dwarf_Attribute storage;
	Dwarf_Block block;

	return dwarf_attr(die, DW_AT_location, &storage) && dwarf_formblock(&storage, &block);
}
