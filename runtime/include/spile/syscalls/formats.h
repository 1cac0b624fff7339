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

/*
 * FORMAT(name, view, size in bytes, is signed, C type of a pointer)
 *
 * Numbers come first, then pointers from POINTER on, and constants with names from FLAGS on. From
 * SOCKET_ADDRESS to FLAGS, a null pointer is shown as "NULL".
 */
#define SP_SYSCALL_FORMATS(FORMAT)                                                                 \
	FORMAT(INT, NUMBER, 4, 1, 0)                                                               \
	FORMAT(UINT, NUMBER, 4, 0, 0)                                                              \
	FORMAT(LONG, NUMBER, 8, 1, 0)                                                              \
	FORMAT(ULONG, NUMBER, 8, 0, 0)                                                             \
	FORMAT(SIZE, NUMBER, 8, 0, 0)                                                              \
	FORMAT(ID, NUMBER, 4, 1, 0)                                                                \
	FORMAT(ADDRESS, NUMBER, 8, 0, 0)                                                           \
	FORMAT(OFFSET, NUMBER, 8, 1, 0)                                                            \
	FORMAT(PAGES, NUMBER, 8, 0, 0)                                                             \
	FORMAT(OCTAL, NUMBER, 4, 0, 0)                                                             \
	FORMAT(SHORT_OCTAL, NUMBER, 4, 0, 0)                                                       \
	FORMAT(PEEK_RESULT, NUMBER, 8, 0, 0)                                                       \
	FORMAT(WAKE_OPERATION, NUMBER, 4, 0, 0)                                                    \
	FORMAT(SIGNAL_MASK, NUMBER, 4, 0, 0)                                                       \
	FORMAT(UNUSED, NUMBER, 8, 0, 0)                                                            \
	FORMAT(POINTER, POINTER, 8, 0, "void *")                                                   \
	FORMAT(STRING, TEXT, 8, 0, "char *")                                                       \
	FORMAT(ARGUMENTS, TEXT, 8, 0, "char **")                                                   \
	FORMAT(ENVIRONMENT, STRUCTURE, 8, 0, "char **")                                            \
	FORMAT(BUFFER, STRUCTURE, 8, 0, "char *")                                                  \
	FORMAT(BINARY, STRUCTURE, 8, 0, "char *")                                                  \
	FORMAT(HOSTNAME, STRUCTURE, 8, 0, "char *")                                                \
	FORMAT(SIGNAL_STACK, STRUCTURE, 8, 0, "stack_t *")                                         \
	FORMAT(FILE_TIMES, STRUCTURE, 8, 0, "struct utimbuf *")                                    \
	FORMAT(SOCKET_ADDRESS, STRUCTURE, 8, 0, "struct sockaddr *")                               \
	FORMAT(TIMESPEC, STRUCTURE, 8, 0, "struct __kernel_timespec *")                            \
	FORMAT(TIMEVAL, STRUCTURE, 8, 0, "struct __kernel_old_timeval *")                          \
	FORMAT(TIMESPECS, STRUCTURE, 8, 0, "struct __kernel_timespec *")                           \
	FORMAT(TIMEVALS, STRUCTURE, 8, 0, "struct __kernel_old_timeval *")                         \
	FORMAT(ITIMERSPEC, STRUCTURE, 8, 0, "struct __kernel_itimerspec *")                        \
	FORMAT(ITIMERVAL, STRUCTURE, 8, 0, "struct __kernel_old_itimerval *")                      \
	FORMAT(TIMEZONE, STRUCTURE, 8, 0, "struct timezone *")                                     \
	FORMAT(TIMEX, STRUCTURE, 8, 0, "struct __kernel_timex *")                                  \
	FORMAT(TIMES, STRUCTURE, 8, 0, "struct tms *")                                             \
	FORMAT(LIMITS, STRUCTURE, 8, 0, "struct rlimit *")                                         \
	FORMAT(LIMITS64, STRUCTURE, 8, 0, "struct rlimit64 *")                                     \
	FORMAT(SIGNAL_SET, STRUCTURE, 8, 0, "sigset_t *")                                          \
	FORMAT(SIGNAL_ACTION, STRUCTURE, 8, 0, "struct sigaction *")                               \
	FORMAT(OLD_SIGNAL_ACTION, STRUCTURE, 8, 0, "void *")                                       \
	FORMAT(SIGINFO, STRUCTURE, 8, 0, "siginfo_t *")                                            \
	FORMAT(PIPE, STRUCTURE, 8, 0, "int *")                                                     \
	FORMAT(IOVEC, STRUCTURE, 8, 0, "struct iovec *")                                           \
	FORMAT(SCHED_ATTR, STRUCTURE, 8, 0, "struct sched_attr *")                                 \
	FORMAT(SYSINFO, STRUCTURE, 8, 0, "struct sysinfo *")                                       \
	FORMAT(QUOTA_INFO, STRUCTURE, 8, 0, "struct if_dqinfo *")                                  \
	FORMAT(QUOTA_LIMITS, STRUCTURE, 8, 0, "struct if_dqblk *")                                 \
	FORMAT(USER_DESC, STRUCTURE, 8, 0, "struct user_desc *")                                   \
	FORMAT(FLAGS, NAMED, 4, 0, 0)                                                              \
	FORMAT(ACCESS, NAMED, 4, 1, 0)                                                             \
	FORMAT(ACCESS_FLAGS, NAMED, 4, 1, 0)                                                       \
	FORMAT(ACTION_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(ARCH_OPTION, NAMED, 4, 1, 0)                                                        \
	FORMAT(AT_FLAGS, NAMED, 4, 1, 0)                                                           \
	FORMAT(BPF_COMMAND, NAMED, 4, 1, 0)                                                        \
	FORMAT(CAPABILITY, NAMED, 8, 0, 0)                                                         \
	FORMAT(CLOCK, NAMED, 4, 1, 0)                                                              \
	FORMAT(CLONE_FLAGS, NAMED, 8, 0, 0)                                                        \
	FORMAT(DELETE_MODULE_FLAGS, NAMED, 4, 0, 0)                                                \
	FORMAT(DIRECTORY, NAMED, 4, 1, 0)                                                          \
	FORMAT(EPOLL_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(EPOLL_OPERATION, NAMED, 4, 1, 0)                                                    \
	FORMAT(EVENTFD_FLAGS, NAMED, 4, 1, 0)                                                      \
	FORMAT(FALLOCATE_MODE, NAMED, 4, 1, 0)                                                     \
	FORMAT(FAMILY, NAMED, 4, 1, 0)                                                             \
	FORMAT(FANOTIFY_FLAGS, NAMED, 4, 0, 0)                                                     \
	FORMAT(FANOTIFY_MARK, NAMED, 4, 0, 0)                                                      \
	FORMAT(FANOTIFY_MASK, NAMED, 8, 0, 0)                                                      \
	FORMAT(FCNTL_COMMAND, NAMED, 4, 1, 0)                                                      \
	FORMAT(FD_FLAGS, NAMED, 4, 1, 0)                                                           \
	FORMAT(FILE_ADVICE, NAMED, 4, 1, 0)                                                        \
	FORMAT(FILE_MODE, NAMED, 4, 0, 0)                                                          \
	FORMAT(FINIT_MODULE_FLAGS, NAMED, 4, 0, 0)                                                 \
	FORMAT(FUTEX_COMPARISON, NAMED, 4, 0, 0)                                                   \
	FORMAT(FUTEX_OPERATION, NAMED, 4, 1, 0)                                                    \
	FORMAT(FUTEX_UPDATE, NAMED, 4, 0, 0)                                                       \
	FORMAT(GET_POLICY_FLAGS, NAMED, 8, 0, 0)                                                   \
	FORMAT(INOTIFY_FLAGS, NAMED, 4, 1, 0)                                                      \
	FORMAT(INOTIFY_MASK, NAMED, 4, 0, 0)                                                       \
	FORMAT(IOPRIO, NAMED, 4, 1, 0)                                                             \
	FORMAT(IOPRIO_WHO, NAMED, 4, 1, 0)                                                         \
	FORMAT(IPC_FLAGS, NAMED, 4, 1, 0)                                                          \
	FORMAT(IPC_KEY, NAMED, 4, 1, 0)                                                            \
	FORMAT(ITIMER, NAMED, 4, 1, 0)                                                             \
	FORMAT(KCMP_TYPE, NAMED, 4, 1, 0)                                                          \
	FORMAT(KEXEC_FILE_FLAGS, NAMED, 8, 0, 0)                                                   \
	FORMAT(KEXEC_FLAGS, NAMED, 8, 0, 0)                                                        \
	FORMAT(KEY, NAMED, 4, 1, 0)                                                                \
	FORMAT(KEYCTL_OPTION, NAMED, 4, 1, 0)                                                      \
	FORMAT(KEY_DEFAULT, NAMED, 4, 1, 0)                                                        \
	FORMAT(KEY_PERMISSIONS, NAMED, 4, 0, 0)                                                    \
	FORMAT(LOCK_OPERATION, NAMED, 4, 1, 0)                                                     \
	FORMAT(MAP_FLAGS, NAMED, 8, 0, 0)                                                          \
	FORMAT(MASK_CHANGE, NAMED, 4, 1, 0)                                                        \
	FORMAT(MEMBARRIER_COMMAND, NAMED, 4, 1, 0)                                                 \
	FORMAT(MEMFD_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(MEMORY_ADVICE, NAMED, 4, 1, 0)                                                      \
	FORMAT(MEMORY_POLICY, NAMED, 4, 1, 0)                                                      \
	FORMAT(MESSAGE_FLAGS, NAMED, 4, 0, 0)                                                      \
	FORMAT(MLOCKALL_FLAGS, NAMED, 4, 0, 0)                                                     \
	FORMAT(MLOCK_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(MOUNT_FLAGS, NAMED, 8, 0, 0)                                                        \
	FORMAT(MOVE_FLAGS, NAMED, 4, 0, 0)                                                         \
	FORMAT(MREMAP_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(MSGCTL_COMMAND, NAMED, 4, 1, 0)                                                     \
	FORMAT(MSGOP_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(MSYNC_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(OPEN_FLAGS, NAMED, 4, 1, 0)                                                         \
	FORMAT(PERF_FLAGS, NAMED, 8, 0, 0)                                                         \
	FORMAT(PKEY_RIGHTS, NAMED, 4, 0, 0)                                                        \
	FORMAT(POLICY, NAMED, 4, 1, 0)                                                             \
	FORMAT(PRCTL_ENDIAN, NAMED, 8, 0, 0)                                                       \
	FORMAT(PRCTL_FPEMU, NAMED, 8, 0, 0)                                                        \
	FORMAT(PRCTL_FPEXC, NAMED, 8, 0, 0)                                                        \
	FORMAT(PRCTL_MCE, NAMED, 8, 0, 0)                                                          \
	FORMAT(PRCTL_MCE_POLICY, NAMED, 8, 0, 0)                                                   \
	FORMAT(PRCTL_MM, NAMED, 8, 0, 0)                                                           \
	FORMAT(PRCTL_OPTION, NAMED, 4, 1, 0)                                                       \
	FORMAT(PRCTL_PTRACER, NAMED, 4, 1, 0)                                                      \
	FORMAT(PRCTL_SECCOMP, NAMED, 8, 0, 0)                                                      \
	FORMAT(PRCTL_SECUREBITS, NAMED, 8, 0, 0)                                                   \
	FORMAT(PRCTL_TIMING, NAMED, 8, 0, 0)                                                       \
	FORMAT(PRCTL_TSC, NAMED, 8, 0, 0)                                                          \
	FORMAT(PRCTL_UNALIGN, NAMED, 8, 0, 0)                                                      \
	FORMAT(PRIORITY_WHICH, NAMED, 4, 1, 0)                                                     \
	FORMAT(PROTECTION, NAMED, 8, 0, 0)                                                         \
	FORMAT(PROTOCOL, NAMED, 4, 1, 0)                                                           \
	FORMAT(PTRACE_OPTIONS, NAMED, 8, 0, 0)                                                     \
	FORMAT(PTRACE_REQUEST, NAMED, 8, 1, 0)                                                     \
	FORMAT(QUOTA_COMMAND, NAMED, 4, 0, 0)                                                      \
	FORMAT(QUOTA_FORMAT, NAMED, 4, 0, 0)                                                       \
	FORMAT(RANDOM_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(REBOOT_COMMAND, NAMED, 4, 1, 0)                                                     \
	FORMAT(REBOOT_MAGIC, NAMED, 4, 1, 0)                                                       \
	FORMAT(REGSET, NAMED, 8, 0, 0)                                                             \
	FORMAT(RENAME_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(RESOURCE, NAMED, 4, 0, 0)                                                           \
	FORMAT(RUSAGE_WHO, NAMED, 4, 1, 0)                                                         \
	FORMAT(RWF_FLAGS, NAMED, 4, 0, 0)                                                          \
	FORMAT(SECCOMP_FLAGS, NAMED, 4, 0, 0)                                                      \
	FORMAT(SECCOMP_OPERATION, NAMED, 4, 0, 0)                                                  \
	FORMAT(SEMCTL_COMMAND, NAMED, 4, 1, 0)                                                     \
	FORMAT(SHMAT_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(SHMCTL_COMMAND, NAMED, 4, 1, 0)                                                     \
	FORMAT(SHMGET_FLAGS, NAMED, 4, 1, 0)                                                       \
	FORMAT(SHUTDOWN, NAMED, 4, 1, 0)                                                           \
	FORMAT(SIGNAL, NAMED, 4, 1, 0)                                                             \
	FORMAT(SIGNALFD_FLAGS, NAMED, 4, 1, 0)                                                     \
	FORMAT(SIGNAL_CODE, NAMED, 4, 1, 0)                                                        \
	FORMAT(SIGNAL_HANDLER, NAMED, 8, 0, 0)                                                     \
	FORMAT(SOCKET_FLAGS, NAMED, 4, 1, 0)                                                       \
	FORMAT(SOCKET_LEVEL, NAMED, 4, 1, 0)                                                       \
	FORMAT(SOCKET_OPTION, NAMED, 4, 1, 0)                                                      \
	FORMAT(SOCKET_TYPE, NAMED, 4, 1, 0)                                                        \
	FORMAT(SPLICE_FLAGS, NAMED, 4, 0, 0)                                                       \
	FORMAT(STACK_FLAGS, NAMED, 4, 1, 0)                                                        \
	FORMAT(SWAP_FLAGS, NAMED, 4, 0, 0)                                                         \
	FORMAT(SYNC_RANGE_FLAGS, NAMED, 4, 0, 0)                                                   \
	FORMAT(TIMERFD_FLAGS, NAMED, 4, 1, 0)                                                      \
	FORMAT(TIMER_FLAGS, NAMED, 4, 0, 0)                                                        \
	FORMAT(TIMEX_MODES, NAMED, 4, 0, 0)                                                        \
	FORMAT(UNMOUNT_FLAGS, NAMED, 4, 0, 0)                                                      \
	FORMAT(UNNAMED, NAMED, 4, 1, 0)                                                            \
	FORMAT(WAIT_IDTYPE, NAMED, 4, 1, 0)                                                        \
	FORMAT(WAIT_OPTIONS, NAMED, 4, 1, 0)                                                       \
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
