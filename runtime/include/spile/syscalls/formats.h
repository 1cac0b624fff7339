/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terms in which table.h describes arguments and results. */
#ifndef SPILE_SYSCALLS_FORMATS_H
#define SPILE_SYSCALLS_FORMATS_H

#define SP_SYSCALL_ARGUMENTS 6

enum sp_syscall_result {
	SP_RESULT_NUMBER,
	SP_RESULT_ADDRESS,
	SP_RESULT_OCTAL,
	SP_RESULT_CHILD, /* it returns in the child too */
	SP_RESULT_NONE,	 /* it does not return */
};

/* The variables that an argument x gets by default. */
enum sp_syscall_view {
	SP_VIEW_NUMBER,	   /* x */
	SP_VIEW_NAMED,	   /* x and x_str */
	SP_VIEW_POINTER,   /* x_uaddr */
	SP_VIEW_STRUCTURE, /* x_uaddr and x_str */
	SP_VIEW_TEXT,	   /* x, which is text, x_unquoted and x_uaddr */
};

/* FORMAT(name, view, size in bytes, is signed, C type of a pointer) */
#define SP_SYSCALL_FORMATS(FORMAT)                                                                 \
	FORMAT(INT, NUMBER, 4, 1, 0)                                                               \
	FORMAT(UINT, NUMBER, 4, 0, 0)                                                              \
	FORMAT(LONG, NUMBER, 8, 1, 0)                                                              \
	FORMAT(ULONG, NUMBER, 8, 0, 0)                                                             \
	FORMAT(ADDRESS, NUMBER, 8, 0, 0)                                                           \
	FORMAT(OCTAL, NUMBER, 4, 0, 0)                                                             \
	FORMAT(NEW_MODE, NUMBER, 4, 0, 0)                                                          \
	FORMAT(POINTER, POINTER, 8, 0, "void *")                                                   \
	FORMAT(STRING, TEXT, 8, 0, "char *")                                                       \
	FORMAT(ARGUMENTS, TEXT, 8, 0, "char **")                                                   \
	FORMAT(ENVIRONMENT, STRUCTURE, 8, 0, "char **")                                            \
	FORMAT(BUFFER, STRUCTURE, 8, 0, "char *")                                                  \
	FORMAT(SOCKET_ADDRESS, STRUCTURE, 8, 0, "struct sockaddr *")                               \
	FORMAT(TIMESPEC, STRUCTURE, 8, 0, "struct __kernel_timespec *")                            \
	FORMAT(TIMEVAL, STRUCTURE, 8, 0, "struct __kernel_old_timeval *")                          \
	FORMAT(SIGNAL_SET, STRUCTURE, 8, 0, "sigset_t *")                                          \
	FORMAT(TIMESPECS, STRUCTURE, 8, 0, "struct __kernel_timespec *")                           \
	FORMAT(TIMEVALS, STRUCTURE, 8, 0, "struct __kernel_old_timeval *")                         \
	FORMAT(ITIMERSPEC, STRUCTURE, 8, 0, "struct __kernel_itimerspec *")                        \
	FORMAT(ITIMERVAL, STRUCTURE, 8, 0, "struct __kernel_old_itimerval *")                      \
	FORMAT(TIMEZONE, STRUCTURE, 8, 0, "struct timezone *")                                     \
	FORMAT(LIMITS, STRUCTURE, 8, 0, "struct rlimit *")                                         \
	FORMAT(LIMITS64, STRUCTURE, 8, 0, "struct rlimit64 *")                                     \
	FORMAT(SIGNAL_ACTION, STRUCTURE, 8, 0, "struct sigaction *")                               \
	FORMAT(SIGNAL_STACK, STRUCTURE, 8, 0, "stack_t *")                                         \
	FORMAT(SIGNAL_INFORMATION, STRUCTURE, 8, 0, "siginfo_t *")                                 \
	FORMAT(FLAGS, NAMED, 4, 0, 0)                                                              \
	FORMAT(ACCESS, NAMED, 4, 1, 0)                                                             \
	FORMAT(ACCESS_FLAGS, NAMED, 4, 1, 0)                                                       \
	FORMAT(ACTION_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(ALLOCATION, NAMED, 4, 1, 0)                                                         \
	FORMAT(ATTACH_FLAGS, NAMED, 4, 1, 0)                                                       \
	FORMAT(AT_FLAGS, NAMED, 4, 1, 0)                                                           \
	FORMAT(BARRIER, NAMED, 4, 1, 0)                                                            \
	FORMAT(BPF_COMMAND, NAMED, 4, 1, 0)                                                        \
	FORMAT(CLOCK, NAMED, 4, 1, 0)                                                              \
	FORMAT(CLONE_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(COMPARISON, NAMED, 4, 1, 0)                                                         \
	FORMAT(DIRECTORY, NAMED, 4, 1, 0)                                                          \
	FORMAT(EPOLL_OPERATION, NAMED, 4, 1, 0)                                                    \
	FORMAT(FAMILY, NAMED, 4, 1, 0)                                                             \
	FORMAT(FCNTL_COMMAND, NAMED, 4, 1, 0)                                                      \
	FORMAT(FD_FLAGS, NAMED, 4, 1, 0)                                                           \
	FORMAT(FILE_ADVICE, NAMED, 4, 1, 0)                                                        \
	FORMAT(FILE_MODE, NAMED, 4, 0, 0)                                                          \
	FORMAT(FUTEX_OPERATION, NAMED, 4, 1, 0)                                                    \
	FORMAT(IO_FLAGS, NAMED, 4, 0, 0)                                                           \
	FORMAT(IO_PRIORITY_OWNER, NAMED, 4, 1, 0)                                                  \
	FORMAT(IPC_FLAGS, NAMED, 4, 1, 0)                                                          \
	FORMAT(IPC_KEY, NAMED, 4, 1, 0)                                                            \
	FORMAT(ITIMER, NAMED, 4, 1, 0)                                                             \
	FORMAT(LOCK_ALL_FLAGS, NAMED, 4, 0, 0)                                                     \
	FORMAT(LOCK_OPERATION, NAMED, 4, 1, 0)                                                     \
	FORMAT(MAP_FLAGS, NAMED, 4, 0, 0)                                                          \
	FORMAT(MASK_CHANGE, NAMED, 4, 1, 0)                                                        \
	FORMAT(MEMFD_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(MEMORY_ADVICE, NAMED, 4, 1, 0)                                                      \
	FORMAT(MEMORY_COMMAND, NAMED, 4, 1, 0)                                                     \
	FORMAT(MEMORY_POLICY, NAMED, 4, 1, 0)                                                      \
	FORMAT(MESSAGE_FLAGS, NAMED, 4, 0, 0)                                                      \
	FORMAT(MOUNT_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(OPEN_FLAGS, NAMED, 4, 1, 0)                                                         \
	FORMAT(POLICY, NAMED, 4, 1, 0)                                                             \
	FORMAT(PRIORITY_OWNER, NAMED, 4, 1, 0)                                                     \
	FORMAT(PROCESS_OPTION, NAMED, 4, 1, 0)                                                     \
	FORMAT(PROTECTION, NAMED, 4, 0, 0)                                                         \
	FORMAT(PROTOCOL, NAMED, 4, 1, 0)                                                           \
	FORMAT(PTRACE_REQUEST, NAMED, 4, 1, 0)                                                     \
	FORMAT(QUEUE_COMMAND, NAMED, 4, 1, 0)                                                      \
	FORMAT(QUEUE_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(RANDOM_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(RANGE_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(REBOOT, NAMED, 4, 1, 0)                                                             \
	FORMAT(REMAP_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(RENAME_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(RESOURCE, NAMED, 4, 0, 0)                                                           \
	FORMAT(SECCOMP_OPERATION, NAMED, 4, 0, 0)                                                  \
	FORMAT(SEMAPHORE_COMMAND, NAMED, 4, 1, 0)                                                  \
	FORMAT(SHUTDOWN, NAMED, 4, 1, 0)                                                           \
	FORMAT(SIGNAL, NAMED, 4, 1, 0)                                                             \
	FORMAT(SOCKET_LEVEL, NAMED, 4, 1, 0)                                                       \
	FORMAT(SOCKET_OPTION, NAMED, 4, 1, 0)                                                      \
	FORMAT(SOCKET_TYPE, NAMED, 4, 1, 0)                                                        \
	FORMAT(SPLICE_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(STATX_MASK, NAMED, 4, 0, 0)                                                         \
	FORMAT(SYNC_FLAGS, NAMED, 4, 1, 0)                                                         \
	FORMAT(TIMER_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(UNMOUNT_FLAGS, NAMED, 4, 0, 0)                                                      \
	FORMAT(USAGE_OWNER, NAMED, 4, 1, 0)                                                        \
	FORMAT(WAIT_OPTIONS, NAMED, 4, 1, 0)                                                       \
	FORMAT(WAIT_TARGET, NAMED, 4, 1, 0)                                                        \
	FORMAT(WATCH_MASK, NAMED, 4, 0, 0)                                                         \
	FORMAT(WHENCE, NAMED, 4, 0, 0)                                                             \
	FORMAT(XATTR_FLAGS, NAMED, 4, 0, 0)

enum sp_syscall_format {
	SP_FORMAT_END, /* after the last argument */
#define SP_NAME_FORMAT(name, ...) SP_FORMAT_##name,
	SP_SYSCALL_FORMATS(SP_NAME_FORMAT)
#undef SP_NAME_FORMAT
	SP_FORMAT_COUNT
};

#endif
