// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises CPython, and knows the layouts of its 64-bit releases. */
#include "formats/interpreters/python.h"

#include <string.h>

#include "lib/object/interpreters/recognizer.h"
#include "lib/util/vector.h"

#define LOOP "_PyEval_EvalFrameDefault"
#define RELEASE_CANDIDATE 0xc /* layouts are fixed from this level on */
/* A free-threaded build has a longer header in every object. */
#define FREE_THREADED_SHIFT 16
#define TYPE_BASIC_SIZE 32 /* the offset of tp_basicsize */

/* From 3.13, _PyRuntime starts with a _Py_DebugOffsets. These are offsets in that. */
#define DEBUG_COOKIE "xdebugpy"
#define DEBUG_FREE_THREADED 16
#define DEBUG_FIRST_INTERPRETER 40
#define DEBUG_NEXT_INTERPRETER 64
#define DEBUG_FIRST_THREAD 72

#define FRAME_OBJECTS(position, stack)                                                             \
	.frames = SP_PYTHON_FRAME_OBJECTS, .first_interpreter = 32, .interpreter = { 0, 8 },       \
	.thread = { 0, 8, 16, 176, 24 }, .frame = { 24, 32, position, stack }, .code_name = 112,   \
	.code_file = 104, .code_first_line = 40, .code_lines = 120, .ascii_data = 48,              \
	.compact_data = 72

#define LOCATIONS(first_line, first_traceable)                                                     \
	.lines = SP_PYTHON_LOCATIONS, .code_name = 128, .code_file = 112,                          \
	.code_first_line = first_line, .code_lines = 136, .code_first_traceable = first_traceable, \
	.code_instructions = (first_traceable) + 16

#define SHIMS(flags) .frame = { 8, 0, 56, flags }, .ascii_data = 40, .compact_data = 56

static const struct version {
	unsigned minor;
	unsigned code_size;	  /* the tp_basicsize of a code object */
	unsigned debug_thread_id; /* where _Py_DebugOffsets gives that offset; 0 if there is none */
	struct sp_python_layout layout;
} versions[] = {
	{ 8, 176, 0, { FRAME_OBJECTS(104, 72), .lines = SP_PYTHON_LNOTAB } },
	{ 9, 176, 0, { FRAME_OBJECTS(104, 72), .lines = SP_PYTHON_LNOTAB } },
	{ 10, 176, 0, { FRAME_OBJECTS(96, 80), .lines = SP_PYTHON_LINETABLE } },
	{ 11,
	  184,
	  0,
	  { LOCATIONS(72, 168), .frames = SP_PYTHON_ENTRY_FLAGS, .first_interpreter = 40,
	    .interpreter = { 0, 16 }, .thread = { 0, 8, 16, 152, 56 }, .cframe = { 8, 16 },
	    .frame = { 48, 32, 56, 64 }, .owner_bit = 40, .entry_bit = 32, .ascii_data = 48,
	    .compact_data = 72 } },
	{ 12,
	  192,
	  0,
	  { LOCATIONS(68, 176), SHIMS(64), .frames = SP_PYTHON_CFRAME_SHIMS,
	    .first_interpreter = 40, .interpreter = { 0, 72 }, .thread = { 0, 8, 16, 136, 56 },
	    .cframe = { 0, 8 }, .owner_bit = 48 } },
	{ 13,
	  200,
	  192,
	  { LOCATIONS(68, 184), SHIMS(64), .frames = SP_PYTHON_SHIMS, .thread = { 0, 8, 16 },
	    .owner_bit = 48 } },
	{ 14,
	  208,
	  216,
	  { LOCATIONS(68, 192), SHIMS(72), .frames = SP_PYTHON_SHIMS, .thread = { 0, 8, 16 },
	    .owner_bit = 16 } },
};

/* Before Py_Version, each release is known by a function that it was the first to export. */
static unsigned older_minor(const struct object *object)
{
	if (find_symbol(object, "PyIter_Send", NULL))
		return 10;
	if (find_symbol(object, "PyFrame_GetBack", NULL))
		return 9;
	return find_symbol(object, "PyConfig_Read", NULL) ? 8 : 0;
}

/* NULL if it is unknown. */
static const struct version *find_version(struct recognition *found)
{
	const uint32_t number = initial_value(found->object, "Py_Version", 0, 4);
	const unsigned major = number >> 24, level = number >> 4 & 0xf;
	const unsigned minor = number ? number >> 16 & 0xff : older_minor(found->object);

	if (number)
		set_release(found, "%u.%u.%u%s", major, minor, number >> 8 & 0xff,
			    level < RELEASE_CANDIDATE ? " (a prerelease)" : "");
	else
		set_release(found, minor ? "3.%u" : "older than 3.8", minor);
	if (number && (major != 3 || level < RELEASE_CANDIDATE))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (versions[i].minor == minor)
			return &versions[i];
	return NULL;
}

static uint64_t debug_offset(const struct recognition *found, size_t offset)
{
	return initial_value(found->object, "_PyRuntime", offset, sizeof(uint64_t));
}

static void adapt_to_free_threading(struct sp_python_layout *layout, unsigned minor)
{
	sp_u16 *const moved[] = { &layout->type,
				  &layout->size,
				  &layout->bytes_data,
				  &layout->code_name,
				  &layout->code_file,
				  &layout->code_first_line,
				  &layout->code_lines,
				  &layout->code_first_traceable,
				  &layout->code_instructions,
				  &layout->string_state,
				  &layout->ascii_data,
				  &layout->compact_data };

	for (size_t i = 0; i < COUNT_OF(moved); i++)
		*moved[i] += FREE_THREADED_SHIFT;
	if (minor < 14)
		return;
	layout->code_copies = layout->code_instructions;
	layout->code_instructions += sizeof(uint64_t);
	layout->owner_bit += 32;
	layout->string_kind_bit = 8;
}

/* The large structures differ between patch releases and machines, and so describe themselves. */
static bool apply_debug_offsets(struct recognition *found, const struct version *version)
{
	struct sp_python_layout *layout = found->layout;
	const uint64_t cookie = debug_offset(found, 0);
	const struct {
		sp_u16 *field;
		size_t offset;
	} wanted[] = {
		{ &layout->first_interpreter, DEBUG_FIRST_INTERPRETER },
		{ &layout->interpreter[SP_PYTHON_INTERPRETER_NEXT], DEBUG_NEXT_INTERPRETER },
		{ &layout->interpreter[SP_PYTHON_INTERPRETER_THREADS], DEBUG_FIRST_THREAD },
		{ &layout->thread[SP_PYTHON_THREAD_ID], version->debug_thread_id },
		{ &layout->thread[SP_PYTHON_THREAD_TOP],
		  version->debug_thread_id - sizeof(cookie) },
	};

	if (memcmp(&cookie, DEBUG_COOKIE, sizeof(cookie)) != 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(wanted); i++) {
		const uint64_t value = debug_offset(found, wanted[i].offset);

		if (value > UINT16_MAX)
			return false;
		*wanted[i].field = value;
	}
	if (debug_offset(found, DEBUG_FREE_THREADED))
		adapt_to_free_threading(layout, version->minor);
	return true;
}

/* Options such as --with-trace-refs and --enable-pystats, and some forks, move fields. */
static bool has_expected_sizes(const struct recognition *found, const struct version *version)
{
	const struct sp_python_layout *layout = found->layout;
	const size_t field = TYPE_BASIC_SIZE + layout->type - sizeof(uint64_t);

	return initial_value(found->object, "PyCode_Type", field, 8) ==
		       (layout->code_instructions ?: version->code_size) &&
	       initial_value(found->object, "PyUnicode_Type", field, 8) ==
		       layout->compact_data + sizeof(uint64_t);
}

static bool recognize(struct recognition *found)
{
	struct sp_python_layout *layout = found->layout;
	const struct version *version = find_version(found);
	GElf_Sym loop;

	if (!find_symbol(found->object, "PyCode_Type", NULL))
		return false;
	if (!version)
		return refuse(found, UNKNOWN_VERSION);
	*layout = version->layout;
	layout->type = 8;
	layout->size = 16;
	layout->bytes_data = layout->string_state = 32;
	layout->string_kind_bit = 2;
	if (!find_symbol(found->object, LOOP, &loop) ||
	    !find_variable(found->object, "_PyRuntime", &layout->runtime) ||
	    !find_variable(found->object, "PyCode_Type", &layout->code_type) ||
	    (version->debug_thread_id && !apply_debug_offsets(found, version)) ||
	    !has_expected_sizes(found, version))
		return refuse(found, UNKNOWN_LAYOUT);
	add_loop(found, loop.st_value, loop.st_size);
	return true;
}

const struct recognizer python_recognizer = {
	.markers = { LOOP, "PyEval_EvalFrameEx" },
	.layout_size = sizeof(struct sp_python_layout),
	.recognize = recognize,
};
