// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises HotSpot's libjvm, and finds what the walker needs in its VM structure tables. */
#include "formats/interpreters/hotspot.h"

#include <stdlib.h>
#include <string.h>

#include "lib/object/internal.h"
#include "lib/object/interpreters/recognizer.h"
#include "lib/object/plt.h"
#include "lib/util/cleanup.h"
#include "lib/util/vector.h"

#define OLDEST 11
#define NEWEST 25
#define ADVICE "; without -XX:+PreserveFramePointer, they may skip callers"

/* In words. The variables that give these are set only at run time, but they have never changed. */
enum {
	ENTRY_TYPE,
	ENTRY_FIELD,
	ENTRY_FIELD_TYPE,
	ENTRY_OFFSET = 4,
	ENTRY_ADDRESS,
	ENTRY_WORDS
};
enum {
	TYPE_NAME,
	TYPE_SIZE = 4,
	TYPE_WORDS
};

#define TABLE_WORDS (UINT16_MAX / sizeof(uint64_t))
#define FIELD(name) [SP_HOTSPOT_##name]

/* Fields have moved and been renamed. The first name that a build has is used. */
static const char *const field_names[SP_HOTSPOT_FIELDS][3] = {
	FIELD(HEAPS) = { "CodeCache::_heaps" },
	FIELD(INTERPRETER) = { "AbstractInterpreter::_code" },
	FIELD(CALL_STUB_RETURN) = { "StubRoutines::_call_stub_return_address" },
	FIELD(ARRAY_LENGTH) = { "GrowableArrayBase::_len", "GenericGrowableArray::_len" },
	FIELD(ARRAY_DATA) = { "GrowableArray<int>::_data" },
	FIELD(HEAP_MEMORY) = { "CodeHeap::_memory" },
	FIELD(HEAP_SEGMENT_MAP) = { "CodeHeap::_segmap" },
	FIELD(HEAP_SEGMENT_SHIFT) = { "CodeHeap::_log2_segment_size" },
	FIELD(SPACE_LOW) = { "VirtualSpace::_low" },
	FIELD(SPACE_HIGH) = { "VirtualSpace::_high" },
	FIELD(BLOCK_IS_USED) = { "HeapBlock::Header::_used" },
	FIELD(QUEUE_BUFFER) = { "StubQueue::_stub_buffer" },
	FIELD(QUEUE_LIMIT) = { "StubQueue::_buffer_limit" },
	FIELD(BLOB_NAME) = { "CodeBlob::_name" },
	FIELD(BLOB_SIZE) = { "CodeBlob::_size" },
	FIELD(BLOB_HEADER_SIZE) = { "CodeBlob::_header_size" },
	FIELD(BLOB_FRAME_SIZE) = { "CodeBlob::_frame_size" },
	FIELD(BLOB_CODE) = { "CodeBlob::_code_begin", "CodeBlob::_code_offset" },
	FIELD(NMETHOD_METHOD) = { "CompiledMethod::_method", "nmethod::_method" },
	FIELD(NMETHOD_DEOPT_HANDLER) = { "CompiledMethod::_deopt_handler_begin",
					 "nmethod::_deopt_handler_offset" },
	FIELD(NMETHOD_DEOPT_MH_HANDLER) = { "CompiledMethod::_deopt_mh_handler_begin",
					    "nmethod::_deopt_mh_handler_offset" },
	FIELD(NMETHOD_ORIGINAL_PC) = { "nmethod::_orig_pc_offset" },
	FIELD(NMETHOD_PCS) = { "nmethod::_scopes_pcs_offset" },
	FIELD(NMETHOD_PCS_END) = { "nmethod::_dependencies_offset",
				   "nmethod::_scopes_data_offset" },
	FIELD(NMETHOD_SCOPES) = { "CompiledMethod::_scopes_data_begin",
				  "nmethod::_scopes_data_offset" },
	FIELD(NMETHOD_METADATA) = { "nmethod::_metadata_offset", "CodeBlob::_relocation_size" },
	FIELD(PC_OFFSET) = { "PcDesc::_pc_offset" },
	FIELD(PC_SCOPE) = { "PcDesc::_scope_decode_offset" },
	FIELD(METHOD_CONST) = { "Method::_constMethod" },
	FIELD(CONST_POOL) = { "ConstMethod::_constants" },
	FIELD(CONST_FLAGS) = { "ConstMethod::_flags", "ConstMethod::_flags._flags" },
	FIELD(CONST_CODE_SIZE) = { "ConstMethod::_code_size" },
	FIELD(CONST_NAME) = { "ConstMethod::_name_index" },
	FIELD(POOL_HOLDER) = { "ConstantPool::_pool_holder" },
	FIELD(CLASS_NAME) = { "Klass::_name" },
	FIELD(CLASS_POOL) = { "InstanceKlass::_constants" },
	FIELD(SOURCE_FILE) = { "ConstantPool::_source_file_name_index",
			       "InstanceKlass::_source_file_name_index" },
	FIELD(SYMBOL_LENGTH) = { "Symbol::_length" },
	FIELD(SYMBOL_BODY) = { "Symbol::_body" },
	FIELD(NMETHOD_IMMUTABLE_DATA) = { "nmethod::_immutable_data" },
	FIELD(BLOB_DATA) = { "CodeBlob::_data_offset" },
	FIELD(BLOB_MUTABLE_DATA) = { "CodeBlob::_mutable_data" },
};

/* Words of the file's data, with its relative relocations applied. */
struct table {
	const struct object *object;
	uint64_t address;
	size_t count;
	uint64_t words[TABLE_WORDS];
};

static void relocate(void *context, uint64_t address, const char *name, uint64_t addend)
{
	struct table *table = context;
	const uint64_t index = (address - table->address) / sizeof(uint64_t);

	if (!name && addend && index < table->count)
		table->words[index] = addend;
}

static void load_words(struct table *table, uint64_t address, size_t count)
{
	size_t available;
	const uint8_t *bytes = object_bytes_at(table->object, address, &available);

	memset(table->words, 0, sizeof(table->words));
	table->address = address;
	table->count = bytes ? available / sizeof(uint64_t) : 0;
	if (table->count > count)
		table->count = count;
	if (table->count)
		memcpy(table->words, bytes, table->count * sizeof(uint64_t));
	each_dynamic_relocation(table->object, relocate, table);
}

/* The table that an exported variable points to. It is empty if there is none. */
static void load_table(struct table *table, const char *pointer)
{
	GElf_Sym symbol;

	table->count = 0;
	if (!find_symbol(table->object, pointer, &symbol))
		return;
	load_words(table, symbol.st_value, 1);
	if (table->words[0])
		load_words(table, table->words[0], TABLE_WORDS);
}

static const char *text_at(const struct object *object, uint64_t address)
{
	size_t available;
	const uint8_t *bytes = address ? object_bytes_at(object, address, &available) : NULL;

	return bytes && memchr(bytes, 0, available) ? (const char *)bytes : "";
}

/* `name` is TYPE::FIELD. */
static const uint64_t *find_entry(const struct table *table, const char *name)
{
	for (size_t i = 0; i + ENTRY_WORDS <= table->count && table->words[i]; i += ENTRY_WORDS) {
		const uint64_t *entry = table->words + i;
		const char *type = text_at(table->object, entry[ENTRY_TYPE]);
		const size_t length = strlen(type);

		if (!strncmp(name, type, length) && !strncmp(name + length, "::", 2) &&
		    !strcmp(name + length + 2, text_at(table->object, entry[ENTRY_FIELD])))
			return entry;
	}
	return NULL;
}

static unsigned size_of_field(const char *type)
{
	if (strchr(type, '*') || !strcmp(type, "address"))
		return 8;
	return !strcmp(type, "u2") || strstr(type, "short") || strstr(type, "16_t") ? 2 : 4;
}

static bool find_fields(const struct table *table, struct sp_hotspot_layout *layout)
{
	for (unsigned field = 0; field < SP_HOTSPOT_FIELDS; field++) {
		const unsigned value =
			field <= SP_HOTSPOT_CALL_STUB_RETURN ? ENTRY_ADDRESS : ENTRY_OFFSET;
		const uint64_t *entry = NULL;

		for (const char *const *name = field_names[field]; *name && !entry; name++)
			entry = find_entry(table, *name);
		if (!entry && field < SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA)
			return false;
		if (!entry)
			continue;
		layout->values[field] = (entry + value - table->words) * sizeof(uint64_t);
		layout->sizes[field] =
			size_of_field(text_at(table->object, entry[ENTRY_FIELD_TYPE]));
	}
	layout->entries = table->address;
	layout->source_file_is_in_class = !find_entry(table, *field_names[SP_HOTSPOT_SOURCE_FILE]);
	return true;
}

static bool find_size(const struct table *table, const char *type, sp_u16 *size)
{
	for (size_t i = 0; i + TYPE_WORDS <= table->count && table->words[i]; i += TYPE_WORDS)
		if (!strcmp(text_at(table->object, table->words[i + TYPE_NAME]), type))
			*size = table->words[i + TYPE_SIZE];
	return *size;
}

/* The address of these bytes in .rodata, or 0. */
static uint64_t find_constant(const struct object *object, const char *bytes, size_t size)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_data_named(object->elf, ".rodata", &header);
	const char *found =
		data && data->d_buf ? memmem(data->d_buf, data->d_size, bytes, size) : NULL;

	return found ? header.sh_addr + (found - (const char *)data->d_buf) : 0;
}

static bool find_layout(struct table *table, struct sp_hotspot_layout *layout)
{
	static const char adapters[] = "I2C/C2I adapters", vtables[] = "vtable chunks";

	layout->adapter_name = find_constant(table->object, adapters, sizeof(adapters));
	layout->vtable_name = find_constant(table->object, vtables, sizeof(vtables));
	load_table(table, "gHotSpotVMStructs");
	if (!find_fields(table, layout))
		return false;
	load_table(table, "gHotSpotVMTypes");
	return find_size(table, "HeapBlock", &layout->block_size) &&
	       find_size(table, "nmethod", &layout->nmethod_size) &&
	       find_size(table, "PcDesc", &layout->pc_size) &&
	       find_size(table, "ConstMethod", &layout->const_method_size) &&
	       find_size(table, "ConstantPool", &layout->pool_size);
}

/* From the text of `java -Xinternalversion`: "... for linux-amd64 JRE (17.0.15+6), built on". */
static long read_version(struct recognition *found)
{
	static const char before[] = " JRE (";
	const uint64_t address = find_constant(found->object, before, strlen(before));
	const char *release = address ? text_at(found->object, address + strlen(before)) : "";

	set_release(found, "%.*s", (int)strspn(release, "0123456789._"), release);
	return strtol(release, NULL, 10);
}

static bool recognize(struct recognition *found)
{
	struct sp_hotspot_layout *layout = found->layout;
	const long version = read_version(found);
	AUTO_FREE struct table *table = must_alloc(sizeof(*table));

	/* Other virtual machines have the marker too. */
	if (!find_symbol(found->object, "gHotSpotVMStructs", NULL))
		return false;
	table->object = found->object;
	found->table->flags = SP_INTERPRETER_OMITS_FRAME_POINTER;
	if (version < OLDEST || version > NEWEST)
		return refuse(found, UNKNOWN_VERSION ADVICE);
	if (found->machine != SP_UNWIND_X86_64)
		return refuse(found, "only its x86-64 build is supported" ADVICE);
	layout->excluded_bytes = version >= 20;
	return find_layout(table, layout) || refuse(found, UNKNOWN_LAYOUT ADVICE);
}

const struct recognizer hotspot_recognizer = {
	.markers = { "JNI_CreateJavaVM" },
	.layout_size = sizeof(struct sp_hotspot_layout),
	.recognize = recognize,
};
