/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A made-up process for each of these interpreters, as a test and as a seed of the fuzzer. */
#ifndef SPILE_TESTSUITE_SCRIPT_PROCESSES_H
#define SPILE_TESTSUITE_SCRIPT_PROCESSES_H

#include "testsuite/unit/interp_process.h"

void make_luajit_process(struct interp_process *process, bool is_in_trace);
void make_lua_process(struct interp_process *process);
void make_perl_process(struct interp_process *process);
void make_ruby_process(struct interp_process *process);
void make_php_process(struct interp_process *process);

#endif
