// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads BTF through libbpf and turns its records into types. A module's extends the kernel's. */
#include "translator/debuginfo/btf.h"

#include <string.h>

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "translator/abi.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/sources.h"

#define RUNNING_KERNEL_BTF "/sys/kernel/btf/vmlinux"
#define DEEPEST_TYPE 64

/* The kinds and records that the headers of libbpf 0.3 and Linux 5.10 lack. */
enum {
	KIND_FLOAT = 16,
	KIND_TYPE_TAG = 18,
	KIND_ENUM64 = 19,
};

struct enumerator64 {
	uint32_t name_offset, low, high;
};

struct named_record {
	const char *name;
	uint32_t id;
	unsigned char category;
	char initial; /* spares most searches a look at the name */
};

typedef VECTOR(struct named_record) named_records;

struct btf_source {
	struct btf *btf; /* or NULL */
	const char *absence;
	struct debuginfo *base; /* of a module: the kernel, which owns the IDs below `first` */
	uint32_t first, end;
	const struct ctype **types; /* by ID, from `first` */
	named_records functions, others;
	ctype_member_list enumerators;
};

static struct btf_source *source_of(struct debuginfo *info);

/* Their BTF_INFO_KIND() also keeps only four of the five bits. */
static unsigned int kind_of(const struct btf_type *record)
{
	return record->info >> 24 & 0x1f;
}

static bool is_enumeration(const struct btf_type *record)
{
	return kind_of(record) == BTF_KIND_ENUM || kind_of(record) == KIND_ENUM64;
}

/* Before 1.0, libbpf reports a failure as an encoded pointer. */
static struct btf *checked(struct btf *btf)
{
	return libbpf_get_error(btf) ? NULL : btf;
}

static void load_kernel(struct debuginfo *info, struct btf_source *source)
{
	struct kernel *kernel = info->session->kernel;
	struct error *error;
	const char *image;

	if (kernel->is_running)
		source->btf = checked(btf__parse_raw(RUNNING_KERNEL_BTF));
	if (source->btf)
		return;
	error = kernel_image(kernel, &image);
	if (!error)
		source->btf = checked(btf__parse_elf(image, NULL));
	if (error)
		source->absence = arena_strdup(error->message);
	else if (*kernel_config(kernel, "CONFIG_DEBUG_INFO_BTF"))
		source->absence = "libbpf cannot read the kernel's BTF, and may be too old for it";
	else
		source->absence = "the kernel was built without CONFIG_DEBUG_INFO_BTF";
	error_free(error);
}

static void load_module(struct debuginfo *info, struct btf_source *source)
{
	struct error *error = debuginfo_open_kernel(info->session, &source->base);
	struct btf *base = error ? NULL : source_of(source->base)->btf;

	error_free(error);
	if (base)
		source->btf =
			checked(btf__parse_elf_split(object_name(info->sources->object), base));
	source->first = base ? source_of(source->base)->end : 1;
	source->absence = arena_printf("module %s was built without BTF", info->name);
}

static struct btf_source *source_of(struct debuginfo *info)
{
	struct btf_source *source = info->sources->btf;

	if (source)
		return source;
	source = info->sources->btf = arena_new(struct btf_source);
	source->first = 1;
	source->absence = "only kernels have BTF";
	libbpf_set_print(NULL);
	if (info->kind == DEBUGINFO_KERNEL)
		load_kernel(info, source);
	else if (info->kind == DEBUGINFO_MODULE)
		load_module(info, source);
	if (!source->btf)
		return source;
	/* No function that counts the types is in every version of libbpf. */
	for (source->end = source->first; btf__type_by_id(source->btf, source->end);)
		source->end++;
	source->types = arena_alloc((source->end - source->first + 1) * sizeof(void *));
	return source;
}

const char *btf_absence(struct debuginfo *info)
{
	return source_of(info)->btf ? NULL : source_of(info)->absence;
}

/* NULL for what is anonymous. */
static const char *name_at(struct debuginfo *info, uint32_t offset)
{
	const char *name = btf__name_by_offset(info->sources->btf->btf, offset);

	return name && *name ? name : NULL;
}

static const struct ctype *convert(struct debuginfo *info, uint32_t id, int depth);

static void read_fields(struct ctype *type)
{
	const struct btf_type *record = type->origin;

	for (uint32_t i = 0; i < btf_vlen(record); i++) {
		const struct btf_member *field = &btf_members(record)[i];

		vector_push(
			&type->members,
			(struct ctype_member){ .name = name_at(type->info, field->name_off),
					       .type = convert(type->info, field->type, 0),
					       .bit_offset = btf_member_bit_offset(record, i),
					       .bit_size = btf_member_bitfield_size(record, i) });
	}
}

static void read_enumerators(struct ctype *type)
{
	const struct btf_type *record = type->origin;

	for (uint32_t i = 0; i < btf_vlen(record); i++) {
		struct ctype_member member = { .type = type };

		if (kind_of(record) == KIND_ENUM64) {
			const struct enumerator64 *wide =
				(const struct enumerator64 *)(record + 1) + i;

			member.name = name_at(type->info, wide->name_offset);
			member.value = (int64_t)((uint64_t)wide->high << 32 | wide->low);
		} else {
			int32_t value = btf_enum(record)[i].val;

			member.name = name_at(type->info, btf_enum(record)[i].name_off);
			member.value = type->is_signed ? (int64_t)value : (int64_t)(uint32_t)value;
		}
		vector_push(&type->members, member);
	}
}

static void read_parameters(struct ctype *type)
{
	const struct btf_type *record = type->origin;

	/* A parameter of type 0 stands for "...". */
	for (uint32_t i = 0; i < btf_vlen(record) && btf_params(record)[i].type; i++) {
		const struct btf_param *parameter = &btf_params(record)[i];

		vector_push(
			&type->members,
			(struct ctype_member){ .name = name_at(type->info, parameter->name_off),
					       .type = convert(type->info, parameter->type, 0) });
	}
}

/*
 * Older BTF does not mark signed enumerations. Unsigned ones with the top bit set hold flags and
 * sentinels, whereas signed ones hold small negative numbers such as error codes.
 */
static bool enum_is_signed(const struct btf_type *record)
{
	for (uint32_t i = 0; btf_is_enum(record) && i < btf_vlen(record); i++)
		if (btf_enum(record)[i].val < 0 && btf_enum(record)[i].val >= -4095)
			return true;
	return btf_kflag(record);
}

static void convert_sized(struct ctype *type, const struct btf_type *record)
{
	type->size = record->size;
	if (btf_is_int(record)) {
		type->kind = CTYPE_INTEGER;
		type->is_signed = btf_int_encoding(record) & BTF_INT_SIGNED;
		type->is_character = type->size == 1 && type->name && strstr(type->name, "char");
	} else if (is_enumeration(record)) {
		type->kind = CTYPE_ENUM;
		type->is_signed = enum_is_signed(record);
		type->read_members = read_enumerators;
	} else if (btf_is_composite(record)) {
		type->kind = btf_is_union(record) ? CTYPE_UNION : CTYPE_STRUCT;
		type->read_members = read_fields;
	} else {
		type->kind = kind_of(record) == KIND_FLOAT ? CTYPE_FLOAT : CTYPE_OTHER;
	}
}

static const struct ctype *convert_record(struct debuginfo *info, const struct btf_type *record,
					  int depth)
{
	struct ctype type = { .name = name_at(info, record->name_off),
			      .info = info,
			      .origin = (void *)record };
	uint32_t target = record->type;

	switch (kind_of(record)) {
	case BTF_KIND_RESTRICT:
	case KIND_TYPE_TAG:
	case BTF_KIND_FUNC:
	case BTF_KIND_VAR:
		return convert(info, target, depth + 1);
	case BTF_KIND_PTR:
		type.kind = CTYPE_POINTER;
		type.size = info->abi->word_size;
		break;
	case BTF_KIND_ARRAY:
		type.kind = CTYPE_ARRAY;
		type.count = btf_array(record)->nelems;
		type.is_incomplete = !type.count;
		target = btf_array(record)->type;
		break;
	case BTF_KIND_FWD:
		type.kind = btf_kflag(record) ? CTYPE_UNION : CTYPE_STRUCT;
		type.is_incomplete = true;
		break;
	case BTF_KIND_TYPEDEF:
		type.kind = CTYPE_TYPEDEF;
		break;
	case BTF_KIND_CONST:
	case BTF_KIND_VOLATILE:
		type.kind = CTYPE_QUALIFIED;
		type.name = btf_is_const(record) ? "const" : "volatile";
		break;
	case BTF_KIND_FUNC_PROTO:
		type.kind = CTYPE_FUNCTION;
		type.read_members = read_parameters;
		break;
	default:
		convert_sized(&type, record);
		target = 0;
	}
	type.target = convert(info, target, depth + 1);
	return arena_copy(&type, sizeof(type));
}

static const struct ctype *convert(struct debuginfo *info, uint32_t id, int depth)
{
	struct btf_source *source = info->sources->btf;

	if (!id || id >= source->end || depth > DEEPEST_TYPE)
		return &ctype_void;
	if (id < source->first)
		return convert(source->base, id, depth);
	if (!source->types[id - source->first])
		source->types[id - source->first] =
			convert_record(info, btf__type_by_id(source->btf, id), depth);
	return source->types[id - source->first];
}

static unsigned char category_of(const struct btf_type *record)
{
	static const unsigned char categories[32] = {
		[BTF_KIND_FUNC] = BTF_FUNCTIONS, [BTF_KIND_STRUCT] = BTF_STRUCTS,
		[BTF_KIND_UNION] = BTF_UNIONS,	 [BTF_KIND_ENUM] = BTF_ENUMS,
		[KIND_ENUM64] = BTF_ENUMS,	 [BTF_KIND_TYPEDEF] = BTF_TYPEDEFS,
		[BTF_KIND_INT] = BTF_TYPEDEFS,	 [KIND_FLOAT] = BTF_TYPEDEFS,
		[BTF_KIND_VAR] = BTF_VARIABLES,
	};

	return categories[kind_of(record)];
}

static void list_named_records(struct debuginfo *info, struct btf_source *source, bool functions)
{
	for (uint32_t id = source->first; id < source->end; id++) {
		const struct btf_type *record = btf__type_by_id(source->btf, id);
		unsigned char category = category_of(record);
		const char *name = category && (category == BTF_FUNCTIONS) == functions
					   ? name_at(info, record->name_off)
					   : NULL;

		if (name)
			vector_push(functions ? &source->functions : &source->others,
				    (struct named_record){ name, id, category, *name });
	}
}

/* Most of the names are functions', which are never looked up together with other kinds. */
static const named_records *records_among(struct debuginfo *info, unsigned int categories)
{
	struct btf_source *source = source_of(info);
	bool functions = categories == BTF_FUNCTIONS;
	const named_records *records = functions ? &source->functions : &source->others;

	if (!records->count)
		list_named_records(info, source, functions);
	return records;
}

btf_match_list btf_search(struct debuginfo *info, const char *pattern, unsigned int categories)
{
	bool starts_plainly = strcspn(pattern, WILDCARD_CHARACTERS) > 0;
	btf_match_list matches = { 0 };

	vector_each(record, records_among(info, categories))
		if (record->category & categories &&
		    (!starts_plainly || record->initial == *pattern) &&
		    wildcard_matches(pattern, record->name))
			vector_push(&matches, (struct btf_match){ record->name,
								  convert(info, record->id, 0) });
	return matches;
}

string_list btf_names(struct debuginfo *info, unsigned int categories)
{
	string_list names = { 0 };

	vector_each(record, records_among(info, categories))
		if (record->category & categories)
			vector_push(&names, record->name);
	return names;
}

const ctype_member_list *btf_enumerators(struct debuginfo *info)
{
	struct btf_source *source = source_of(info);

	if (source->enumerators.count)
		return &source->enumerators;
	for (uint32_t id = source->first; id < source->end; id++)
		if (is_enumeration(btf__type_by_id(source->btf, id)))
			vector_each(enumerator, ctype_members(convert(info, id, 0)))
				if (enumerator->name)
					vector_push(&source->enumerators, *enumerator);
	return &source->enumerators;
}
