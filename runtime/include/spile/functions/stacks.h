/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tapset functions that are defined in runtime/kernel/stacks/. */
#ifndef SPILE_FUNCTIONS_STACKS_H
#define SPILE_FUNCTIONS_STACKS_H

#include <spile/context.h>

/* capture.c */
void sp_prepare_user_stack(struct sp_context *c);
void sp_prepare_probed_stack(struct sp_context *c);
sp_string sp_ubacktrace(struct sp_context *c);
sp_string sp_backtrace(struct sp_context *c);
sp_string sp_full_backtrace(struct sp_context *c);
sp_string sp_callers(struct sp_context *c, sp_long levels);
sp_string sp_ucallers(struct sp_context *c, sp_long levels);
sp_long sp_stack(struct sp_context *c, sp_long level);
sp_long sp_ustack(struct sp_context *c, sp_long level);
sp_long sp_caller_addr(struct sp_context *c);

/* task_stack.c, task_user_stack.c and task_list.c; a negative `process` stands for all */
sp_string sp_task_backtrace(struct sp_context *c, sp_long task);
sp_string sp_task_ubacktrace(struct sp_context *c, sp_long task);
sp_string sp_task_full_backtrace(struct sp_context *c, sp_long task);
sp_long sp_tid_after(struct sp_context *c, sp_long after, sp_long process);

/* frames.c */
sp_long sp_backtrace_depth(struct sp_context *c, sp_string backtrace);
sp_long sp_backtrace_addr(struct sp_context *c, sp_string backtrace, sp_long level);
sp_long sp_backtrace_pid(struct sp_context *c, sp_string backtrace);
sp_string sp_backtrace_execname(struct sp_context *c, sp_string backtrace);
sp_string sp_backtrace_end_reason(struct sp_context *c, sp_string backtrace);

/* print.c; `style` is an enum sp_frame_style */
void sp_keep_source_files(struct sp_context *c);
void sp_print_stack(struct sp_context *c, sp_string backtrace, sp_long style);
void sp_print_backtrace(struct sp_context *c, sp_long style);
void sp_print_ubacktrace(struct sp_context *c, sp_long style);
void sp_print_ubacktrace_from(struct sp_context *c, sp_long style, sp_long pc, sp_long sp,
			      sp_long fp);

/* profile.c, for tapset/profile.stp */
void sp_profile_array(struct sp_context *c, sp_string name);
void sp_profile_key(struct sp_context *c, sp_string key);
void sp_profile_value(struct sp_context *c, sp_long value, sp_long count);
void sp_profile_done(struct sp_context *c);

/* names.c */
void sp_prepare_user_names(struct sp_context *c);
sp_string sp_sprint_stack(struct sp_context *c, sp_string backtrace);
sp_string sp_sprint_backtrace(struct sp_context *c);
sp_string sp_sprint_ubacktrace(struct sp_context *c);
sp_string sp_backtrace_symname(struct sp_context *c, sp_string backtrace, sp_long level);
sp_string sp_usymname(struct sp_context *c, sp_long address);
sp_string sp_usymdata(struct sp_context *c, sp_long address);
sp_string sp_umodname(struct sp_context *c, sp_long address);
sp_string sp_probefunc(struct sp_context *c);
sp_string sp_caller(struct sp_context *c);
sp_string sp_symfile(struct sp_context *c, sp_long address);
sp_string sp_symline(struct sp_context *c, sp_long address);
sp_string sp_symfileline(struct sp_context *c, sp_long address);
sp_string sp_usymfile(struct sp_context *c, sp_long address);
sp_string sp_usymline(struct sp_context *c, sp_long address);
sp_string sp_usymfileline(struct sp_context *c, sp_long address);

/* script_names.c */
sp_string sp_backtrace_language(struct sp_context *c, sp_string backtrace, sp_long level);
sp_string sp_backtrace_file(struct sp_context *c, sp_string backtrace, sp_long level);
sp_long sp_backtrace_line(struct sp_context *c, sp_string backtrace, sp_long level);
void sp_print_script_frames(struct sp_context *c, sp_string language);
sp_string sp_sprint_script_frames(struct sp_context *c, sp_string language);

/* task_regs.c and kernel_names.c, which work without sp_stack_provider */
sp_long sp_addr(struct sp_context *c);
sp_long sp_uaddr(struct sp_context *c);
sp_string sp_symname(struct sp_context *c, sp_long address);
sp_string sp_symdata(struct sp_context *c, sp_long address);
sp_string sp_modname(struct sp_context *c, sp_long address);
sp_string sp_probemod(struct sp_context *c);

#endif
