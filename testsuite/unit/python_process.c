// SPDX-License-Identifier: GPL-2.0-or-later
/* The offsets are made up too. Real ones are tested against real interpreters, in guests. */
#include "testsuite/unit/python_process.h"

#include "runtime/core/base/bytes.h"

#define PYTHON 1
#define THREAD_POINTER 0x7000
#define CODE_UNITS 1000
#define SHIM_OWNER 3
#define SHIM_OFFSET 32 /* in the loop's native frame, after its _PyCFrame */
#define STRING_COMPACT 0x20
#define STRING_ASCII 0x40

static const struct sp_python_layout made_up = {
	.first_interpreter = 8,
	.interpreter = { 0, 8 },
	.thread = { 0, 8, 16, 24, 32 },
	.cframe = { 0, 8 },
	.frame = { 0, 8, 16, 24 },
	.owner_bit = 40,
	.entry_bit = 32,
	.type = 8,
	.size = 16,
	.bytes_data = 32,
	.code_name = 24,
	.code_file = 32,
	.code_lines = 40,
	.code_first_line = 48,
	.code_first_traceable = 52,
	.code_instructions = 56,
	.string_state = 32,
	.string_kind_bit = 2,
	.ascii_data = 40,
	.compact_data = 48,
};

static void set(struct python_process *python, sp_u64 address, sp_u64 value)
{
	process_store(&python->process, address, value, sizeof(value));
}

static void set_hash(struct python_process *python, sp_u64 object, const void *bytes, size_t size)
{
	set(python, object + made_up.size + sizeof(sp_u64),
	    python->has_hashes ? sp_hash_bytes(1, bytes, size) : ~0ULL);
}

static bool has_cframes(const struct python_process *python)
{
	return python->layout->frames == SP_PYTHON_ENTRY_FLAGS ||
	       python->layout->frames == SP_PYTHON_CFRAME_SHIMS;
}

static void set_top(struct python_process *python, sp_u64 frame)
{
	python->top = frame;
	if (has_cframes(python))
		set(python, python->record + made_up.cframe[SP_PYTHON_CFRAME_TOP], frame);
	set(python, python->state + made_up.thread[SP_PYTHON_THREAD_TOP],
	    has_cframes(python) ? python->record : frame);
}

/* Another thread comes first in the list. */
void python_init(struct python_process *python, enum sp_python_frames frames,
		 enum sp_python_lines lines, const char *native)
{
	struct interp_process *process = &python->process;
	sp_u64 interpreter, other;

	process_init(process, PYTHON, native);
	process->thread_pointer = THREAD_POINTER;
	python->layout = memcpy(process->layout, &made_up, sizeof(made_up));
	python->layout->frames = frames;
	python->layout->lines = lines;
	python->layout->runtime.address = process_alloc(process, 16);
	python->layout->code_type.address = process_alloc(process, 16);
	interpreter = process_alloc(process, 16);
	other = process_alloc(process, 48);
	python->state = process_alloc(process, 48);
	python->record = process_alloc(process, 16);
	set(python, python->layout->runtime.address + made_up.first_interpreter, interpreter);
	set(python, interpreter + made_up.interpreter[SP_PYTHON_INTERPRETER_THREADS], other);
	set(python, other + made_up.thread[SP_PYTHON_THREAD_NEXT], python->state);
	set(python, python->state + made_up.thread[SP_PYTHON_THREAD_PREVIOUS], other);
	set(python, python->state + made_up.thread[SP_PYTHON_THREAD_INTERPRETER], interpreter);
	set(python, python->state + made_up.thread[SP_PYTHON_THREAD_ID], THREAD_POINTER);
	set_top(python, 0);
}

sp_u64 python_string(struct python_process *python, const void *text, size_t length, size_t width)
{
	const sp_u64 string =
		process_alloc(&python->process, made_up.compact_data + length * width);
	bool is_ascii = width == 1;

	for (size_t i = 0; i < length; i++)
		is_ascii &= ((const sp_u8 *)text)[i] < 0x80;
	set(python, string + made_up.size, length);
	set_hash(python, string, text, length * width);
	set(python, string + made_up.string_state,
	    width << made_up.string_kind_bit | STRING_COMPACT | (is_ascii ? STRING_ASCII : 0));
	process_write(&python->process,
		      string + (is_ascii ? made_up.ascii_data : made_up.compact_data), text,
		      length * width);
	return string;
}

sp_u64 python_code(struct python_process *python, const char *name, const char *table, size_t size)
{
	const sp_u64 code = process_alloc(&python->process, made_up.code_instructions);
	const sp_u64 bytes = process_alloc(&python->process, made_up.bytes_data + size);

	set(python, bytes + made_up.size, size);
	set_hash(python, bytes, table, size);
	process_write(&python->process, bytes + made_up.bytes_data, table, size);
	set(python, code + made_up.type, python->layout->code_type.address);
	set(python, code + made_up.size, CODE_UNITS);
	set(python, code + made_up.code_name, python_string(python, name, strlen(name), 1));
	set(python, code + made_up.code_file, python_string(python, "a.py", strlen("a.py"), 1));
	set(python, code + made_up.code_lines, bytes);
	set(python, code + made_up.code_first_line, 10);
	return code;
}

void python_enter(struct python_process *python, sp_u32 level)
{
	const sp_u64 record = process_stack_at(level), shim = record + SHIM_OFFSET;

	set(python, record + made_up.cframe[SP_PYTHON_CFRAME_PREVIOUS], python->record);
	python->record = record;
	python->is_entering = true;
	if (python->layout->frames < SP_PYTHON_CFRAME_SHIMS)
		return;
	set(python, shim + made_up.frame[SP_PYTHON_FRAME_PREVIOUS], python->top);
	set(python, shim + made_up.frame[SP_PYTHON_FRAME_FLAGS],
	    (sp_u64)SHIM_OWNER << made_up.owner_bit);
	set_top(python, shim);
}

sp_u64 python_call(struct python_process *python, sp_u64 code, int unit)
{
	const sp_u64 frame = process_alloc(&python->process, 32);
	const sp_u64 positions[] = {
		[SP_PYTHON_LNOTAB] = 2LL * unit,
		[SP_PYTHON_LINETABLE] = unit,
		[SP_PYTHON_LOCATIONS] = code + made_up.code_instructions + 2LL * unit,
	};

	set(python, frame + made_up.frame[SP_PYTHON_FRAME_PREVIOUS], python->top);
	set(python, frame + made_up.frame[SP_PYTHON_FRAME_CODE], code);
	set(python, frame + made_up.frame[SP_PYTHON_FRAME_POSITION],
	    positions[python->layout->lines]);
	set(python, frame + made_up.frame[SP_PYTHON_FRAME_FLAGS],
	    (sp_u64)python->is_entering << made_up.entry_bit);
	python->is_entering = false;
	set_top(python, frame);
	return frame;
}
