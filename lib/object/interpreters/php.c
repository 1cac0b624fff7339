// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises PHP, and knows the layouts of its 64-bit releases. */
#include "formats/interpreters/php.h"

#include <string.h>

#include "lib/object/interpreters/recognizer.h"
#include "lib/util/vector.h"

#define LOOP "execute_ex"
#define VERSION_PREFIX "X-Powered-By: PHP/"

#define LAYOUT(current, count, first, name, generator, placeholder)                                \
	{                                                                                          \
		.current_frame = (current), .opcode_count = (count), .opcodes = (first),           \
		.file = (name), .generator_frame = (generator),                                    \
		.generator_parent = (generator) + 96, .generator_placeholder = (placeholder)       \
	}

static const struct version {
	const char *prefix;
	struct sp_php_layout layout;
} versions[] = {
	{ "7.4.", LAYOUT(488, 60, 64, 136, 64, 200) },
	{ "8.0.", LAYOUT(488, 68, 72, 144, 56, 192) },
	{ "8.1.", LAYOUT(488, 68, 72, 144, 56, 184) },
	{ "8.2.", LAYOUT(488, 80, 88, 152, 56, 184) },
	{ "8.3.", LAYOUT(488, 76, 80, 144, 56, 184) },
	{ "8.4.", LAYOUT(488, 96, 104, 168, 56, 184) },
	{ "8.5.", LAYOUT(512, 96, 104, 168, 56, 184) },
};

/* No variable holds the version, but the header that PHP sends does. */
static void find_release(struct recognition *found)
{
	const size_t size = sizeof(found->table->release), skipped = strlen(VERSION_PREFIX);
	size_t left;
	const char *text = find_text(found->object, VERSION_PREFIX, &left);

	if (left >= skipped + size)
		set_release(found, "%.*s", (int)size - 1, text + skipped);
}

static bool recognize(struct recognition *found)
{
	struct sp_php_layout *layout = found->layout;
	const struct version *version = NULL;
	GElf_Sym loop;

	if (!find_symbol(found->object, "zend_execute", NULL))
		return false;
	find_release(found);
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (!strncmp(found->table->release, versions[i].prefix, strlen(versions[i].prefix)))
			version = &versions[i];
	if (!version)
		return refuse(found, UNKNOWN_VERSION);
	*layout = version->layout;
	if (find_symbol(found->object, "executor_globals_offset", NULL))
		return refuse(found, "it is a thread-safe (ZTS) build");
	if (!find_variable(found->object, "executor_globals", &layout->globals) ||
	    !find_symbol(found->object, LOOP, &loop))
		return refuse(found, UNKNOWN_LAYOUT);
	add_loop(found, loop.st_value, loop.st_size);
	return true;
}

const struct recognizer php_recognizer = {
	.markers = { LOOP },
	.layout_size = sizeof(struct sp_php_layout),
	.recognize = recognize,
};
