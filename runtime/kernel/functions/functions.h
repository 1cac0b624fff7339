/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Entry points of the tapset's function families, by the file that defines them. Each suits any
 * context, NMI included.
 */
#ifndef SPILE_KERNEL_FUNCTIONS_H
#define SPILE_KERNEL_FUNCTIONS_H

#include "../provider.h"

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

/* errno_names.c */
sp_string sp_errno_str(struct sp_context *c, sp_long number);

/* constant_names.c */
sp_string sp_constant_name(struct sp_context *c, sp_string kind, sp_long value);
sp_string sp_structure_text(struct sp_context *c, sp_string kind, sp_long address, sp_long length);
sp_long sp_constant_value(struct sp_context *c, sp_string kind, sp_string name);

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
