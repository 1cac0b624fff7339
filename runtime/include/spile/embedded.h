/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a script's embedded C sees. It takes the place of <spile.h>, after MAXSTRINGLEN is defined.
 * The code of a function runs with `c`, with THIS, which holds its arguments and its result, and
 * with a label `out` at its end.
 */
#ifndef SPILE_EMBEDDED_H
#define SPILE_EMBEDDED_H

#include <linux/ctype.h>
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>
#include <linux/version.h>

#include <spile.h>
#include <spile/embedded_calls.h>

/* The members are named as embedded C written for SystemTap expects. */
struct sp_embedded_context {
	const char *last_error;
	const char *probe_point, *probe_name;
	struct pt_regs *kregs, *uregs;
	bool user_mode_p;
	bool next;
	char error_buffer[MAXSTRINGLEN];
};

/* Returns `size` zeroed bytes of scratch that start with the context. It can fail. */
static inline void *sp_embedded_enter(struct sp_context *c, size_t size)
{
	struct sp_embedded_context *context = sp_scratch(c, size);
	struct pt_regs *regs = sp_embedded_registers(c);

	if (!context)
		return NULL;
	memset(context, 0, size);
	context->probe_point = c->probe->point;
	context->probe_name = c->probe->name;
	context->user_mode_p = regs && user_mode(regs);
	*(context->user_mode_p ? &context->uregs : &context->kregs) = regs;
	return context;
}

static inline void sp_embedded_leave(struct sp_context *c,
				     const struct sp_embedded_context *context)
{
	if (context->last_error)
		sp_fail(c, "%s", context->last_error);
}

static inline sp_string sp_embedded_string(const char *text)
{
	return text ? SP_BYTES(text, strnlen(text, MAXSTRINGLEN - 1)) : SP_EMPTY;
}

/* Newer kernels have no strlcpy(), which much embedded C relies on. */
static inline size_t sp_strlcpy(char *to, const char *from, size_t size)
{
	size_t length = strlen(from);

	if (size) {
		size_t kept = length < size ? length : size - 1;

		memmove(to, from, kept);
		to[kept] = '\0';
	}
	return length;
}

#undef strlcpy
#define strlcpy sp_strlcpy

/* Embedded C tests these to choose between older and newer ways to name its arguments. */
#define STAP_VERSION(major, minor) (((major) << 8) + (minor))
#define STAP_COMPAT_VERSION STAP_VERSION(5, 6) /* as the translator's SYSTEMTAP_VERSION */

#define CONTEXT (&THIS->sp_context)
#define STAP_RETVALUE THIS->__retvalue
#define STAP_PRINTF(...) sp_embedded_printf(c, __VA_ARGS__)
#define _stp_printf STAP_PRINTF
#define _stp_print(text) STAP_PRINTF("%s", text)
#define _stp_gettimeofday_ns() sp_gettimeofday_ns(c)
#define _stp_target ((pid_t)sp_target(c))
#define _stp_copy_from_user(to, from, size) sp_embedded_copy_from_user(c, to, from, size)
#define _stp_strncpy_from_user(to, from, size) sp_embedded_string_from_user(c, to, from, size)
#define _stp_snprintf snprintf
#define _stp_warn(...) sp_embedded_warn(c, __VA_ARGS__)
#define _stp_error(...) sp_fail(c, __VA_ARGS__)
#define _stp_exit() sp_exit(c)

/* A read that faults raises an error, and jumps to the function's CATCH_DEREF_FAULT(). */
#define CATCH_DEREF_FAULT()                                                                        \
	do {                                                                                       \
deref_fault:                                                                                       \
		__maybe_unused;                                                                    \
	} while (0)
#define SP_CHECK_FAULT()                                                                           \
	do {                                                                                       \
		if (sp_stopped(c))                                                                 \
			goto deref_fault;                                                          \
	} while (0)
#define SP_DEREF(is_user, size, address)                                                           \
	({                                                                                         \
		sp_u64 read_ = sp_embedded_read(c, is_user, (unsigned long)(address), size);       \
		SP_CHECK_FAULT();                                                                  \
		(unsigned long)read_;                                                              \
	})

#define kderef(size, address) ((long)SP_DEREF(false, size, address))
#define uderef(size, address) ((long)SP_DEREF(true, size, address))
#define kread(pointer) ((typeof(*(pointer)))SP_DEREF(false, sizeof(*(pointer)), pointer))
#define uread(pointer) ((typeof(*(pointer)))SP_DEREF(true, sizeof(*(pointer)), pointer))
#define deref kderef
#define SP_STORE(is_user, size, address, value)                                                    \
	do {                                                                                       \
		sp_embedded_write(c, is_user, (unsigned long)(address), size, (long)(value));      \
		SP_CHECK_FAULT();                                                                  \
	} while (0)
#define store_kderef(size, address, value) SP_STORE(false, size, address, value)
#define store_uderef(size, address, value) SP_STORE(true, size, address, value)
#define store_deref store_kderef
#define kwrite(pointer, value) store_kderef(sizeof(*(pointer)), pointer, value)
#define uwrite(pointer, value) store_uderef(sizeof(*(pointer)), pointer, value)
#define kderef_buffer(to, address, size)                                                           \
	do {                                                                                       \
		sp_embedded_read_bytes(c, to, (unsigned long)(address), size);                     \
		SP_CHECK_FAULT();                                                                  \
	} while (0)
#define kderef_string(to, address, size)                                                           \
	do {                                                                                       \
		sp_embedded_read_string(c, to, (unsigned long)(address), size);                    \
		SP_CHECK_FAULT();                                                                  \
	} while (0)

#define SP_LEAVE_AFTER(...)                                                                        \
	do {                                                                                       \
		__VA_ARGS__;                                                                       \
		goto out;                                                                          \
	} while (0)

#define STAP_NEXT SP_LEAVE_AFTER(CONTEXT->next = true)
#define STAP_ERROR(...)                                                                            \
	SP_LEAVE_AFTER(snprintf(CONTEXT->error_buffer, MAXSTRINGLEN, __VA_ARGS__),                 \
		       CONTEXT->last_error = CONTEXT->error_buffer)

/* STAP_RETURN is one of these, by the function's type. */
#define SP_RETURN_NOTHING(...) SP_LEAVE_AFTER()
#define SP_RETURN_LONG(value) SP_LEAVE_AFTER(STAP_RETVALUE = (int64_t)(value))
#define SP_RETURN_STRING(value)                                                                    \
	SP_LEAVE_AFTER(sp_embedded_return(STAP_RETVALUE, (value), MAXSTRINGLEN))

#endif
