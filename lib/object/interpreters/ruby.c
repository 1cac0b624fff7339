// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises CRuby, and knows the layouts of its 64-bit releases. */
#include "formats/interpreters/ruby.h"

#include <string.h>

#include "lib/object/interpreters/callees.h"
#include "lib/util/vector.h"

#define MIN_LOOP_SIZE 256
#define INFO_WITH_NODE_ID 12 /* bytes */

#define LAYOUT(frame, info, entry, text)                                                           \
	.frame_size = (frame), .instruction_info = (info), .info_size = (entry),                   \
	.embedded_text = (text)

static const struct version {
	const char *prefix;
	struct sp_ruby_layout layout;
} versions[] = {
	{ "2.7.", { LAYOUT(56, 120, 8, 16) } },
	{ "3.0.", { LAYOUT(56, 120, 8, 16) } },
	{ "3.1.", { LAYOUT(64, 120, 12, 16) } },
	{ "3.2.", { LAYOUT(64, 112, 12, 24) } },
	{ "3.3.", { LAYOUT(56, 112, 12, 24) } },
	{ "3.4.", { LAYOUT(56, 112, 12, 24), .parent = 160 } },
};

/* It starts out with the count of predefined IDs, and three null pointers. */
static bool is_symbol_table(const struct object *object, uint64_t address)
{
	uint64_t words[4];
	size_t available;
	const uint8_t *bytes = object_bytes_at(object, address, &available);

	if (!bytes || available < sizeof(words))
		return false;
	memcpy(words, bytes, sizeof(words));
	return words[0] > 128 && words[0] < 512 && !words[1] && !words[2] && !words[3];
}

/* It is not exported from 3.3 on. */
static struct code_range find_loop(const struct recognition *found)
{
	GElf_Sym symbol;

	if (find_symbol(found->object, "rb_vm_exec", &symbol))
		return (struct code_range){ symbol.st_value, symbol.st_size };
	return largest_callee(found, "rb_iseq_eval", 1);
}

/* An option adds a field to the table of lines, and a key to the result of
 * InstructionSequence#to_a. */
static bool has_expected_lines(const struct object *object, const struct sp_ruby_layout *layout)
{
	size_t left;

	return !find_text(object, "node_ids", &left) == (layout->info_size != INFO_WITH_NODE_ID);
}

static bool recognize(struct recognition *found)
{
	const uint64_t text = initial_value(found->object, "ruby_version", 0, sizeof(text));
	const struct code_range loop = find_loop(found);
	struct sp_ruby_layout *layout = found->layout;
	const struct version *version = NULL;

	set_release(found, "%.*s", (int)sizeof(text), (const char *)&text);
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (!strncmp(found->table->release, versions[i].prefix, strlen(versions[i].prefix)))
			version = &versions[i];
	if (!version)
		return refuse(found, UNKNOWN_VERSION);
	if (loop.size < MIN_LOOP_SIZE || !has_expected_lines(found->object, &version->layout))
		return refuse(found, UNKNOWN_LAYOUT);
	*layout = version->layout;
	layout->symbols.address = find_used_variable(found, "rb_id2str", 3, is_symbol_table);
	add_loop(found, loop.start, loop.size);
	return true;
}

const struct recognizer ruby_recognizer = {
	.markers = { "ruby_init" },
	.layout_size = sizeof(struct sp_ruby_layout),
	.recognize = recognize,
};
