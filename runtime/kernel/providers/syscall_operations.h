/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The calls of table.h in which one argument decides which of the others are used, and what they
 * mean. The first matching row of a call applies, and with none the call's row in table.h does.
 *
 *   SELECTOR(call, index of that argument, mask)   starts a call's rows
 *   IS(value, formats...)
 *   IN(first value, last value, formats...)
 *
 * A format "_" is that of table.h, and arguments after the last format are unused. The values are
 * ABI numbers, whose names are in syscall_constants.h.
 */
/* clang-format off */
SELECTOR(epoll_create1, 0, ~0U) IS(0, INT)
SELECTOR(futex, 1, ~0U)
	IS(0, _, _, INT, TIMESPEC)				/* FUTEX_WAIT */
	IS(3, _, _, INT, INT, _)				/* FUTEX_REQUEUE */
	IS(4, _, _, INT, INT, _, INT)				/* FUTEX_CMP_REQUEUE */
	IS(5, _, _, INT, INT, _, WAKE_OPERATION)		/* FUTEX_WAKE_OP */
	IS(9, _, _, INT, TIMESPEC, UNUSED, FLAGS)		/* FUTEX_WAIT_BITSET */
	IS(10, _, _, INT, UNUSED, UNUSED, FLAGS)		/* FUTEX_WAKE_BITSET */
	IS(11, _, _, INT, TIMESPEC, _)				/* FUTEX_WAIT_REQUEUE_PI */
	IS(12, _, _, INT, INT, _, INT)				/* FUTEX_CMP_REQUEUE_PI */
	IN(0, ~0U, _, _, INT)
SELECTOR(getsockopt, 1, ~0U)
	IS(SOL_SOCKET, _, _, SOCKET_OPTION, _, _) IS(~0U, _, _, SOCKET_OPTION, _, _)
SELECTOR(setsockopt, 1, ~0U)
	IS(SOL_SOCKET, _, _, SOCKET_OPTION, _, _) IS(~0U, _, _, SOCKET_OPTION, _, _)
SELECTOR(keyctl, 0, ~0U)
	IS(0, _, KEY, INT)					/* KEYCTL_GET_KEYRING_ID */
	IS(1, _, POINTER)					/* KEYCTL_JOIN_SESSION_KEYRING */
	IS(2, _, INT, BUFFER, _)				/* KEYCTL_UPDATE */
	IS(3, _, INT)						/* KEYCTL_REVOKE */
	IS(4, _, INT, INT, INT)				/* KEYCTL_CHOWN */
	IS(5, _, INT, KEY_PERMISSIONS)				/* KEYCTL_SETPERM */
	IS(6, _, KEY, POINTER, _)				/* KEYCTL_DESCRIBE */
	IS(7, _, INT)						/* KEYCTL_CLEAR */
	IN(8, 9, _, INT, INT)					/* KEYCTL_LINK, KEYCTL_UNLINK */
	IS(10, _, INT, STRING, STRING, INT)			/* KEYCTL_SEARCH */
	IS(11, _, KEY, POINTER, _)				/* KEYCTL_READ */
	IS(12, _, INT, BUFFER, _, INT)				/* KEYCTL_INSTANTIATE */
	IS(13, _, INT, ULONG, INT)				/* KEYCTL_NEGATE */
	IS(14, _, KEY_DEFAULT)					/* KEYCTL_SET_REQKEY_KEYRING */
	IS(15, _, INT, ULONG)					/* KEYCTL_SET_TIMEOUT */
	IS(16, _, INT)						/* KEYCTL_ASSUME_AUTHORITY */
	IS(17, _, KEY, POINTER, _)				/* KEYCTL_GET_SECURITY */
	IS(18, _)						/* KEYCTL_SESSION_TO_PARENT */
	IS(19, _, INT, ULONG, ULONG, INT)			/* KEYCTL_REJECT */
	IS(20, _, INT, POINTER, _, INT)			/* KEYCTL_INSTANTIATE_IOV */
	IS(21, _, INT)						/* KEYCTL_INVALIDATE */
	IS(22, _, INT, INT)					/* KEYCTL_GET_PERSISTENT */
SELECTOR(mq_open, 1, O_CREAT) IS(0, _, _)
SELECTOR(open, 1, O_CREAT | __O_TMPFILE) IS(0, _, _)
SELECTOR(openat, 2, O_CREAT | __O_TMPFILE) IS(0, _, _, _)
SELECTOR(prctl, 0, ~0U)
	IS(3, _) IS(7, _) IS(13, _) IS(21, _) IS(27, _)	/* those that return a value */
	IN(30, 32, _) IS(34, _) IS(39, _) IN(42, 44, _)
	IS(4, _, ULONG) IS(8, _, ULONG) IS(29, _, ULONG)	/* those that set a number */
	IS(36, _, ULONG) IS(38, _, ULONG)
	IS(6, _, PRCTL_UNALIGN)
	IS(10, _, PRCTL_FPEMU)
	IS(12, _, PRCTL_FPEXC)
	IS(14, _, PRCTL_TIMING)
	IS(20, _, PRCTL_ENDIAN)
	IS(22, _, PRCTL_SECCOMP, _)
	IN(23, 24, _, CAPABILITY)
	IS(26, _, PRCTL_TSC)
	IS(28, _, PRCTL_SECUREBITS)
	IS(33, _, PRCTL_MCE, PRCTL_MCE_POLICY)
	IS(35, _, PRCTL_MM, _)
	IS(0x59616d61, _, PRCTL_PTRACER)
	IN(1, 16, _, _) IN(19, 41, _, _)
SELECTOR(ptrace, 0, ~0U)
	IN(1, 3, _, _, _, PEEK_RESULT)				/* PTRACE_PEEKTEXT to _PEEKUSR */
	IS(7, _, _, _, SIGNAL) IS(9, _, _, _, SIGNAL)		/* those that resume the tracee */
	IS(17, _, _, _, SIGNAL) IS(24, _, _, _, SIGNAL) IN(31, 33, _, _, _, SIGNAL)
	IS(21, _, _, _, PTRACE_OPTIONS) IS(0x4200, _, _, _, PTRACE_OPTIONS)
	IN(25, 26, _, _, LONG, _)				/* PTRACE_[GS]ET_THREAD_AREA */
	IN(0x4204, 0x4205, _, _, REGSET, IOVEC)		/* PTRACE_[GS]ETREGSET */
SELECTOR(quotactl, 0, ~0xffU)
	IS(0x80000200, _, _, QUOTA_FORMAT, STRING)		/* Q_QUOTAON */
	IN(0x80000500, 0x80000600, _, _, _, QUOTA_INFO)	/* Q_[GS]ETINFO */
	IN(0x80000700, 0x80000800, _, _, _, QUOTA_LIMITS)	/* Q_[GS]ETQUOTA */
SELECTOR(signalfd4, 3, ~0U) IS(0, _, _, _)
SELECTOR(socket, 0, ~0U) IS(AF_INET, _, _, PROTOCOL) IS(AF_INET6, _, _, PROTOCOL)
SELECTOR(socketpair, 0, ~0U) IS(AF_INET, _, _, PROTOCOL, _) IS(AF_INET6, _, _, PROTOCOL, _)
SELECTOR(sysfs, 0, ~0U) IS(1, _, STRING) IS(2, _, LONG, _) IS(3, _)
	/* clang-format on */
