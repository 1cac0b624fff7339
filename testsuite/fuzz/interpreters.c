// SPDX-License-Identifier: GPL-2.0-or-later
/* Every interpreter's walker, on a process whose memory and layout are both the input's. */
#include <stdlib.h>

#include "testsuite/fuzz/targets.h"
#include "testsuite/unit/hotspot_process.h"
#include "testsuite/unit/platform.h"
#include "testsuite/unit/python_process.h"
#include "testsuite/unit/script_processes.h"
#include "testsuite/unit/v8_process.h"

static void run(const uint8_t *bytes, size_t size)
{
	static struct interp_process process;
	static unsigned runs;
	struct sp_interp_step step = { .sp = process_stack_at(0) };

	memset(&process, 0, sizeof(process));
	memcpy(&process, bytes, size < sizeof(process) ? size : sizeof(process));
	step.pc = process.registers[0];
	step.is_interrupted = size % 2;
	process_unwind(&process, &step);
	/* The second walk finds the first's results in the cache. */
	process_walk(&process);
	process_walk(&process);
	/* It scans large tables, so not every time. */
	if (runs++ % 256)
		return;
	process_forget();
	if (unit_allocated)
		abort();
}

static void take_process(void (*take)(const void *bytes, size_t size),
			 const struct interp_process *process)
{
	take(process, offsetof(struct interp_process, memory) + process->used);
}

static void give_python(void (*take)(const void *bytes, size_t size))
{
	static const char table[] = "\x80\x00\xd8\x01\x02\xf8\xe8\x48\x03\xf1\x07\x00\x01\x01";
	static struct python_process python;

	for (int frames = 0; frames <= SP_PYTHON_SHIMS; frames++) {
		for (int lines = 0; lines <= SP_PYTHON_LOCATIONS; lines++) {
			python.has_hashes = (frames + lines) % 2;
			python_init(&python, frames, lines, "LiLc");
			python_enter(&python, 2);
			python_call(&python, python_code(&python, "outer", table, sizeof(table)),
				    4);
			python_enter(&python, 0);
			python_call(&python, python_code(&python, "caf\xe9", table, 6), 1);
			take_process(take, &python.process);
		}
	}
}

static void give_hotspot(void (*take)(const void *bytes, size_t size))
{
	static struct hotspot_process hotspot;

	hotspot_init(&hotspot);
	take_process(take, &hotspot.process);
	hotspot.process.registers[0] = hotspot.interpreted_pc;
	take_process(take, &hotspot.process);
}

static void give_v8(void (*take)(const void *bytes, size_t size))
{
	static struct v8_process v8;

	for (enum v8_tier tier = V8_BASELINE; tier <= V8_TURBOFAN; tier++) {
		v8_init(&v8, tier);
		take_process(take, &v8.process);
	}
}

static void give_seeds(void (*take)(const void *bytes, size_t size))
{
	static struct interp_process process;

	give_python(take);
	for (int is_in_trace = 0; is_in_trace < 2; is_in_trace++) {
		make_luajit_process(&process, is_in_trace);
		take_process(take, &process);
	}
	make_lua_process(&process);
	take_process(take, &process);
	make_perl_process(&process);
	take_process(take, &process);
	make_ruby_process(&process);
	take_process(take, &process);
	make_php_process(&process);
	take_process(take, &process);
	give_hotspot(take);
	give_v8(take);
}

const struct fuzz_target interpreter_target = { "interpreter", run, give_seeds };
