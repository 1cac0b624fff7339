/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The script text of syscall.NAME and its kin. It names a call only in its probe point, so that
 * handlers which use the same variables come out equal and are compiled once.
 */
#include <string.h>

#include "lib/util/text.h"
#include "translator/probes/syscall_table.h"

struct other_name {
	const char *name, *call;
};

/* What SystemTap calls them. Wildcards find these, and the kernel's names work when written out. */
static const struct other_name renamings[] = {
	{ "pread", "pread64" },	      { "pwrite", "pwrite64" }, { "fstatat", "newfstatat" },
	{ "umount", "umount2" },      { "llseek", "_llseek" },	{ "sysctl", "_sysctl" },
	{ "getdents", "getdents64" },
};

/* Written out, each of these names also covers a later variant of its call. */
static const struct other_name variants[] = {
	{ "epoll_create", "epoll_create1" },
	{ "eventfd", "eventfd2" },
	{ "inotify_init", "inotify_init1" },
	{ "mmap", "mmap2" },
	{ "mmap2", "mmap" },
	{ "pipe", "pipe2" },
	{ "signalfd", "signalfd4" },
};

/* Scripts list these beside the plain names, which here cover 32-bit tasks too. They never fire. */
static const char *const compat_calls[] = {
	"adjtimex",	  "clock_nanosleep", "execve",	  "execveat",  "fadvise64",
	"fallocate",	  "futex",	     "futimesat", "getitimer", "nanosleep",
	"ppoll",	  "pselect6",	     "readahead", "recvmmsg",  "select",
	"setitimer",	  "signalfd",	     "utime",	  "utimensat", "vmsplice",
	"lookup_dcookie", "rt_sigprocmask",
};
static const char *const compat_sys_calls[] = {
	"msgctl",     "msgrcv",	 "msgsnd", "recvmsg", "semctl",
	"semtimedop", "sendmsg", "shmat",  "shmctl",  "utimes",
};
static const struct other_name calls_32bit[] = {
	{ "chown16", "chown" },
	{ "fchown16", "fchown" },
	{ "lchown16", "lchown" },
	{ "setregid16", "setregid" },
	{ "setresgid16", "setresgid" },
	{ "setresuid16", "setresuid" },
	{ "setreuid16", "setreuid" },
	{ "fadvise64_64", "fadvise64" },
	{ "ftruncate64", "ftruncate" },
	{ "pwrite32", "pwrite64" },
	{ "sigaction32", "sigaction" },
	{ "rt_sigaction32", "rt_sigaction" },
	{ "ustat32", "ustat" },
	{ "settimeofday32", "settimeofday" },
	{ "compat_fadvise64_64", "fadvise64" },
	{ "compat_ftruncate64", "ftruncate" },
	{ "compat_truncate64", "truncate" },
	{ "pipe32", "pipe" },
	{ "sysctl32", "_sysctl" },
};

#define SOCKET_PART(name, part)                                                                    \
	"uaddr_" name " = __socket_address_part(__syscall_value(1), __syscall_value(2), " #part    \
	"); "
#define SOCKET_PARTS                                                                               \
	SOCKET_PART("af", 0)                                                                       \
	SOCKET_PART("ip", 1)                                                                       \
	SOCKET_PART("ip_port", 2) SOCKET_PART("ipv6_flowinfo", 3) SOCKET_PART("ipv6_scope_id", 4)
#define PIPE_ENDS                                                                                  \
	"pipe0 = __syscall_int_at(fildes_uaddr); pipe1 = __syscall_int_at(fildes_uaddr + 4);"
#define PIPE_RESULT "fildes_uaddr = __syscall_value(0); " PIPE_ENDS
#define WAIT_RESULT                                                                                \
	"status_uaddr = __syscall_value(1); status_str = __wait_status_text(status_uaddr);"
#define NAME_OF_LENGTH "substr(__syscall_unquoted(__syscall_value(0)), 0, __syscall_value(1));"
#define PTRACE_RESULT(name, request, pointer)                                                      \
	name " = __syscall_value(0) == " #request " ? __syscall_long_at(__syscall_value(" #pointer \
	     ")) : 0; "

/* Variables that are not one argument each. */
static const struct extra {
	const char *call, *at_entry, *at_return;
} extras[] = {
	{ "adjtimex", "", "retstr = __adjtimex_retstr();" },
	{ "bind", SOCKET_PARTS, "" },
	{ "connect", SOCKET_PARTS, "" },
	{ "dup2", "flags = 0; flags_str = \"\";", "" },
	{ "epoll_create", "flags = 0;", "@offer(flags, 0);" },
	{ "epoll_create1", "size = 0;", "@offer(flags, __syscall_value(0));" },
	{ "eventfd", "flags = 0; flags_str = \"\";", "" },
	{ "getrandom", "buf = __syscall_text(0); buf_unquoted = __syscall_unquoted(buf_uaddr);",
	  "" },
	{ "inotify_init", "flags = 0;", "" },
	{ "pipe", "flags = 0; flag_str = \"\"; " PIPE_ENDS, PIPE_RESULT },
	{ "pipe2", PIPE_ENDS, PIPE_RESULT },
	{ "ptrace", "",
	  PTRACE_RESULT("geteventmsg_data", 0x4201, 3) PTRACE_RESULT("arch_prctl_addr", 30, 2) },
	{ "setdomainname", "domainname_str_unquoted = " NAME_OF_LENGTH, "" },
	{ "sethostname", "name_str_unquoted = " NAME_OF_LENGTH, "" },
	{ "signalfd", "flags = 0;", "@offer(flags, 0);" },
	{ "signalfd4", "", "@offer(flags, __syscall_value(3));" },
	{ "utime",
	  "actime = __syscall_long_at(buf_uaddr); "
	  "modtime = __syscall_long_at(buf_uaddr + (probing_32bit_app() ? 4 : 8));",
	  "" },
	{ "wait4", "", WAIT_RESULT },
	{ "waitpid", "", WAIT_RESULT },
};

struct alias {
	const char *family, *name;
	const struct syscall *call;
	const char *point_name; /* the argument of kernel.syscall() */
	bool writes_back;
};

static struct extra extra_of(const struct syscall *call)
{
	for (size_t i = 0; i < COUNT_OF(extras); i++)
		if (strcmp(extras[i].call, call->name) == 0)
			return extras[i];
	return (struct extra){ call->name, "", "" };
}

static bool is_text(const struct syscall_argument *argument, const string_list *names,
		    const char *name)
{
	const char *type = argument->format->pointer_type;

	if (ends_with(name, "str") || ends_with(name, "_name"))
		return true;
	vector_each(other, names)
		if (strncmp(*other, name, strlen(name)) == 0 &&
		    strcmp(*other + strlen(name), "_str") == 0)
			return false;
	return type && strncmp(type, "char", strlen("char")) == 0 && !ends_with(name, "_uaddr");
}

static void write_unquoted(const char *name, size_t index, struct buffer *prologue,
			   struct buffer *epilogue)
{
	buffer_printf(prologue, "\t%s = __syscall_unquoted(__syscall_value(%zu));\n", name, index);
	buffer_printf(epilogue, "\tif (@probewrite(%s)) __syscall_set_text(%zu, %s);\n", name,
		      index, name);
}

static void write_variables(const struct syscall_argument *argument, size_t index,
			    struct buffer *prologue, struct buffer *epilogue)
{
	string_list names = argument_script_names(argument);

	vector_each(name, &names) {
		bool as_text = is_text(argument, &names, *name);

		buffer_printf(prologue, "\t%s = __syscall_%s(%zu);\n", *name,
			      as_text ? "text" : "value", index);
		if (!as_text)
			buffer_printf(epilogue, "\tif (@probewrite(%s)) __syscall_set(%zu, %s);\n",
				      *name, index, *name);
		else if (argument->format == &syscall_formats[SP_FORMAT_STRING])
			write_unquoted(arena_printf("%s_unquoted", *name), index, prologue,
				       epilogue);
	}
}

static void write_head(struct buffer *text, const struct alias *alias, const char *suffix)
{
	buffer_printf(text, "probe %s.%s%s = kernel.syscall(\"%s\")%s {\n", alias->family,
		      alias->name, suffix, alias->point_name, suffix);
	if (strcmp(alias->name, alias->call->name) == 0)
		buffer_puts(text, "\tname = __syscall_alias_name();\n");
	else
		buffer_printf(text, "\tname = \"%s\";\n", alias->name);
}

static void write_alias(struct buffer *text, struct alias alias, const char *name, const char *call,
			bool is_idle)
{
	AUTO_BUFFER struct buffer epilogue = { 0 };

	alias.name = name;
	alias.call = syscall_named(call);
	alias.point_name = is_idle ? arena_printf(IDLE_SYSCALL_PREFIX "%s", call) : call;

	struct extra extra = extra_of(alias.call);

	write_head(text, &alias, "");
	for (size_t i = 0; alias.call->arguments[i].format; i++)
		write_variables(&alias.call->arguments[i], i, text, &epilogue);
	buffer_printf(text, "\targstr = __syscall_argstr(); %s\n}", extra.at_entry);
	if (alias.writes_back)
		buffer_printf(text, ", {\n%s}", buffer_text(&epilogue));
	buffer_putc(text, '\n');
	/* Scripts pair every call with its return, which for exit is there and never fires. */
	if (alias.call->result == SP_RESULT_NONE)
		alias.point_name = arena_printf(IDLE_SYSCALL_PREFIX "%s", call);
	write_head(text, &alias, ".return");
	buffer_printf(text, "\tretval = __syscall_result(); retstr = __syscall_retstr(); %s\n}\n",
		      extra.at_return);
}

static const char *usual_name(const struct syscall *call)
{
	for (size_t i = 0; i < COUNT_OF(renamings); i++)
		if (strcmp(renamings[i].call, call->name) == 0)
			return renamings[i].name;
	return call->name;
}

void write_syscall_aliases(const struct session *session, const char *family, struct buffer *text,
			   struct buffer *exact_text)
{
	struct alias alias = {
		.family = family,
		.writes_back = session->options.guru && strcmp(family, "syscall") != 0 &&
			       strcmp(family, "dw_syscall") != 0,
	};

	for (const struct syscall *call = syscalls; call->name; call++)
		write_alias(text, alias, usual_name(call), call->name, false);
	for (size_t i = 0; i < COUNT_OF(renamings); i++)
		write_alias(exact_text, alias, renamings[i].call, renamings[i].call, false);
	for (size_t i = 0; i < COUNT_OF(variants); i++)
		write_alias(exact_text, alias, variants[i].name, variants[i].call, false);
	for (size_t i = 0; i < COUNT_OF(calls_32bit); i++)
		write_alias(exact_text, alias, calls_32bit[i].name, calls_32bit[i].call, true);
	for (size_t i = 0; i < COUNT_OF(compat_calls); i++)
		write_alias(exact_text, alias, arena_printf("compat_%s", compat_calls[i]),
			    compat_calls[i], true);
	for (size_t i = 0; i < COUNT_OF(compat_sys_calls); i++)
		write_alias(exact_text, alias, arena_printf("compat_sys_%s", compat_sys_calls[i]),
			    compat_sys_calls[i], true);
}
