/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tapset functions of runtime/kernel/functions/. All are safe in any context, including NMI. */
#ifndef SPILE_FUNCTIONS_KERNEL_H
#define SPILE_FUNCTIONS_KERNEL_H

#include <spile/context.h>

/* ../session.c */
void sp_exit(struct sp_context *c);
void sp_abort(struct sp_context *c);
sp_long sp_target(struct sp_context *c);
sp_long sp_stp_pid(struct sp_context *c);

/* ../current.c */
sp_long sp_pid(struct sp_context *c);
sp_long sp_tid(struct sp_context *c);
sp_string sp_execname(struct sp_context *c);
sp_string sp_pp(struct sp_context *c);
sp_string sp_pn(struct sp_context *c);
sp_string sp_ppfunc(struct sp_context *c);
sp_string sp_module_name(struct sp_context *c);

/* clocks.c */
sp_long sp_gettimeofday_ns(struct sp_context *c);
sp_long sp_ktime_get_ns(struct sp_context *c);
sp_long sp_local_clock_ns(struct sp_context *c);
sp_long sp_cpu_clock_ns(struct sp_context *c, sp_long cpu);
sp_long sp_get_cycles(struct sp_context *c);
sp_long sp_jiffies(struct sp_context *c);
sp_long sp_hz(struct sp_context *c);
sp_long sp_randint(struct sp_context *c, sp_long bound);

/* host.c */
sp_long sp_remote_id(struct sp_context *c);
sp_string sp_remote_uri(struct sp_context *c);

/* time_zone.c */
sp_long sp_tz_gmtoff(struct sp_context *c);
sp_string sp_tz_name(struct sp_context *c);

/* identity.c */
sp_long sp_task_current(struct sp_context *c);
sp_long sp_uid(struct sp_context *c);
sp_long sp_euid(struct sp_context *c);
sp_long sp_gid(struct sp_context *c);
sp_long sp_egid(struct sp_context *c);
sp_long sp_ppid(struct sp_context *c);
sp_long sp_pgrp(struct sp_context *c);
sp_long sp_sid(struct sp_context *c);
sp_long sp_pid2task(struct sp_context *c, sp_long tid);
sp_string sp_pid2execname(struct sp_context *c, sp_long tid);

/* namespaces.c */
sp_long sp_own_pid_namespace(struct sp_context *c);
sp_long sp_own_uid(struct sp_context *c);
sp_long sp_uid_in_namespace(struct sp_context *c, sp_long uid);
sp_long sp_gid_in_namespace(struct sp_context *c, sp_long gid);

/* target_set.c */
sp_long sp_target_set_pid(struct sp_context *c, sp_long pid);
void sp_target_set_report(struct sp_context *c);

/* blocked_calls.c */
sp_string sp_tid_syscall(struct sp_context *c, sp_long tid);
sp_long sp_tid_syscall_arg(struct sp_context *c, sp_long tid, sp_long n);

/* thread_data.c */
sp_long sp_tid_user_int32(struct sp_context *c, sp_long tid, sp_long address);
sp_string sp_tid_udataname(struct sp_context *c, sp_long tid, sp_long address);

/* machine.c */
sp_long sp_cpu(struct sp_context *c);
sp_long sp_user_mode(struct sp_context *c);
sp_long sp_is_return(struct sp_context *c);
sp_long sp_page_size(struct sp_context *c);
sp_long sp_stack_size(struct sp_context *c);
sp_long sp_stack_unused(struct sp_context *c);
sp_long sp_addr_to_node(struct sp_context *c, sp_long address);
sp_long sp_load_hundredths(struct sp_context *c, sp_long index);
sp_long sp_count_bits(struct sp_context *c, sp_long address, sp_long count);
sp_long sp_to_big_endian(struct sp_context *c, sp_long number, sp_long size);

/* command_line.c */
sp_string sp_cmdline_args(struct sp_context *c, sp_long first, sp_long last, sp_string delimiter);
sp_string sp_env_var(struct sp_context *c, sp_string name);

/* deferred.c */
void sp_raise(struct sp_context *c, sp_long signal);
void sp_printk(struct sp_context *c, sp_long level, sp_string text);

/* interference.c */
void sp_udelay(struct sp_context *c, sp_long microseconds);
void sp_mdelay(struct sp_context *c, sp_long milliseconds);
void sp_ftrace(struct sp_context *c, sp_string text);
void sp_panic(struct sp_context *c, sp_string text);

/* footprint.c */
sp_long sp_this_module(struct sp_context *c);
sp_long sp_context_bytes(struct sp_context *c);
sp_long sp_buffer_bytes(struct sp_context *c);
sp_long sp_storage_bytes(struct sp_context *c);

#endif
