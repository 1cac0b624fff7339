/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of table.h for sockets, IPC, and waiting for events. */
CALL(accept, ARG(INT, fd, sockfd), ARG(POINTER, struct sockaddr *upeer_sockaddr, addr_uaddr),
     ARG(POINTER, int *upeer_addrlen, addrlen_uaddr))
CALL(accept4, ARG(INT, fd, sockfd), ARG(POINTER, struct sockaddr *upeer_sockaddr, addr_uaddr),
     ARG(POINTER, int *upeer_addrlen, addrlen_uaddr), ARG(SOCKET_FLAGS, flags))
CALL(bind, ARG(INT, fd, sockfd), ARG(SOCKET_ADDRESS, umyaddr, my_addr_uaddr), ARG(INT, addrlen))
CALL(connect, ARG(INT, fd, sockfd), ARG(SOCKET_ADDRESS, uservaddr, serv_addr_uaddr),
     ARG(UINT, addrlen))
CALL(epoll_create, ARG(INT, size))
CALL(epoll_create1, ARG(EPOLL_FLAGS, flags))
CALL(epoll_ctl, ARG(INT, epfd), ARG(EPOLL_OPERATION, op), ARG(INT, fd),
     ARG(POINTER, struct epoll_event *event))
CALL(epoll_pwait, ARG(INT, epfd), ARG(POINTER, struct epoll_event *events), ARG(INT, maxevents),
     ARG(INT, timeout), ARG(POINTER, sigset_t *sigmask), ARG(SIZE, sigsetsize))
CALL(epoll_pwait2, ARG(INT, epfd), ARG(POINTER, struct epoll_event *events), ARG(INT, maxevents),
     ARG(TIMESPEC, timeout), ARG(POINTER, sigset_t *sigmask), ARG(ULONG, sigsetsize))
CALL(epoll_wait, ARG(INT, epfd), ARG(POINTER, struct epoll_event *events), ARG(INT, maxevents),
     ARG(INT, timeout))
CALL(eventfd, ARG(UINT, count))
CALL(eventfd2, ARG(UINT, count), ARG(EVENTFD_FLAGS, flags))
CALL(futex, ARG(POINTER, u32 *uaddr, futex_uaddr), ARG(FUTEX_OPERATION, op), ARG(UINT, val),
     ARG(POINTER, struct __kernel_timespec *utime), ARG(POINTER, u32 *uaddr2), ARG(UINT, val3))
CALL(futex_requeue, ARG(POINTER, struct futex_waitv *waiters), ARG(FLAGS, flags), ARG(INT, nr_wake),
     ARG(INT, nr_requeue))
CALL(futex_wait, ARG(POINTER, uaddr), ARG(ULONG, val), ARG(ULONG, mask), ARG(FLAGS, flags),
     ARG(POINTER, struct __kernel_timespec *timeout), ARG(CLOCK, clockid))
CALL(futex_waitv, ARG(POINTER, struct futex_waitv *waiters), ARG(UINT, nr_futexes),
     ARG(FLAGS, flags), ARG(POINTER, struct __kernel_timespec *timeout), ARG(CLOCK, clockid))
CALL(futex_wake, ARG(POINTER, uaddr), ARG(ULONG, mask), ARG(INT, nr), ARG(FLAGS, flags))
CALL(get_robust_list, ARG(INT, pid),
     ARG(POINTER, struct robust_list_head **head_ptr, list_head_uaddr),
     ARG(POINTER, size_t *len_ptr, len_uaddr))
CALL(getsockname, ARG(INT, fd, s), ARG(POINTER, struct sockaddr *usockaddr, name_uaddr),
     ARG(POINTER, int *usockaddr_len, namelen_uaddr))
CALL(getsockopt, ARG(INT, fd), ARG(SOCKET_LEVEL, level), ARG(UNNAMED, optname),
     ARG(POINTER, char *optval), ARG(POINTER, int *optlen))
CALL(io_cancel, ARG(ULONG, ctx_id), ARG(POINTER, struct iocb *iocb),
     ARG(POINTER, struct io_event *result))
CALL(io_destroy, ARG(ULONG, ctx))
CALL(io_getevents, ARG(ULONG, ctx_id), ARG(LONG, min_nr), ARG(LONG, nr),
     ARG(POINTER, struct io_event *events), ARG(TIMESPEC, timeout, timeout_uaddr, timestr))
CALL(io_pgetevents, ARG(ULONG, ctx_id), ARG(LONG, min_nr), ARG(LONG, nr),
     ARG(POINTER, struct io_event *events), ARG(TIMESPEC, timeout),
     ARG(POINTER, struct __aio_sigset *usig))
CALL(io_setup, ARG(UINT, nr_events, maxevents), ARG(POINTER, aio_context_t *ctxp))
CALL(io_submit, ARG(ULONG, ctx_id), ARG(LONG, nr), ARG(POINTER, struct iocb **iocbpp))
CALL(io_uring_enter, ARG(INT, fd), ARG(UINT, to_submit), ARG(UINT, min_complete), ARG(FLAGS, flags),
     ARG(POINTER, argp), ARG(ULONG, argsz))
CALL(io_uring_register, ARG(INT, fd), ARG(UINT, opcode), ARG(POINTER, arg), ARG(UINT, nr_args))
CALL(io_uring_setup, ARG(UINT, entries), ARG(POINTER, struct io_uring_params *params))
CALL(ipc, ARG(UINT, call), ARG(INT, first), ARG(ULONG, second), ARG(ULONG, third),
     ARG(POINTER, ptr), ARG(LONG, fifth))
CALL(listen, ARG(INT, fd, sockfd), ARG(INT, backlog))
CALL(mq_getsetattr, ARG(INT, mqdes), ARG(POINTER, struct mq_attr *u_mqstat),
     ARG(POINTER, struct mq_attr *u_omqstat))
CALL(mq_notify, ARG(INT, mqdes), ARG(POINTER, struct sigevent *u_notification, notification_uaddr))
CALL(mq_open, ARG(STRING, u_name, filename, name_uaddr), ARG(OPEN_FLAGS, oflag),
     ARG(SHORT_OCTAL, mode), ARG(POINTER, struct mq_attr *u_attr))
CALL(mq_timedreceive, ARG(INT, mqdes), ARG(POINTER, char *u_msg_ptr, msg_ptr_uaddr),
     ARG(ULONG, msg_len), ARG(POINTER, unsigned int *u_msg_prio, msg_prio_uaddr),
     ARG(POINTER, u_abs_timeout, abs_timeout_uaddr))
CALL(mq_timedsend, ARG(INT, mqdes), ARG(POINTER, char *u_msg_ptr, msg_ptr_uaddr),
     ARG(ULONG, msg_len), ARG(UINT, msg_prio), ARG(POINTER, u_abs_timeout, abs_timeout_uaddr))
CALL(mq_unlink, ARG(STRING, u_name))
CALL(msgctl, ARG(INT, msqid), ARG(MSGCTL_COMMAND, cmd), ARG(POINTER, struct msqid_ds *buf))
CALL(msgget, ARG(IPC_KEY, key), ARG(IPC_FLAGS, msgflg))
CALL(msgrcv, ARG(INT, msqid), ARG(POINTER, struct msgbuf *msgp), ARG(ULONG, msgsz),
     ARG(LONG, msgtyp), ARG(MSGOP_FLAGS, msgflg))
CALL(msgsnd, ARG(INT, msqid), ARG(POINTER, struct msgbuf *msgp), ARG(ULONG, msgsz),
     ARG(MSGOP_FLAGS, msgflg))
CALL(pipe, ARG(PIPE, int *fildes))
CALL(pipe2, ARG(PIPE, int *fildes), ARG(FD_FLAGS, flags, flags, flag_str))
CALL(poll, ARG(POINTER, struct pollfd *ufds), ARG(UINT, nfds), ARG(INT, timeout_msecs, timeout))
CALL(ppoll, ARG(POINTER, struct pollfd *ufds, fds_uaddr), ARG(UINT, nfds),
     ARG(TIMESPEC, tsp, tsp, tsp_str), ARG(POINTER, sigset_t *sigmask, sigmask),
     ARG(SIZE, sigsetsize))
CALL(pselect6, ARG(INT, n, nfds), ARG(POINTER, fd_set *inp, readfds),
     ARG(POINTER, fd_set *outp, writefds), ARG(POINTER, fd_set *exp, exceptfds),
     ARG(TIMESPEC, tsp, timeout, timeout_str), ARG(POINTER, sig, sigmask))
CALL(recv, ARG(INT, fd, s), ARG(POINTER, ubuf, buf_uaddr), ARG(ULONG, size, len),
     ARG(MESSAGE_FLAGS, flags))
CALL(recvfrom, ARG(INT, fd, s), ARG(POINTER, ubuf, buf_uaddr), ARG(ULONG, size, len),
     ARG(MESSAGE_FLAGS, flags), ARG(POINTER, struct sockaddr *addr),
     ARG(POINTER, int *addr_len, addrlen_uaddr))
CALL(recvmmsg, ARG(INT, fd, s), ARG(POINTER, struct mmsghdr *mmsg), ARG(UINT, vlen),
     ARG(MESSAGE_FLAGS, flags), ARG(TIMESPEC, timeout))
CALL(recvmsg, ARG(INT, fd, s), ARG(POINTER, struct user_msghdr *msg), ARG(MESSAGE_FLAGS, flags))
CALL(select, ARG(INT, n), ARG(POINTER, fd_set *inp, readfds_uaddr),
     ARG(POINTER, fd_set *outp, writefds_uaddr), ARG(POINTER, fd_set *exp, exceptfds_uaddr),
     ARG(TIMEVAL, tvp, timeout_uaddr, timeout_str))
CALL(semctl, ARG(INT, semid), ARG(INT, semnum), ARG(SEMCTL_COMMAND, cmd, cmd, cmdstr),
     ARG(ADDRESS, arg))
CALL(semget, ARG(IPC_KEY, key), ARG(INT, nsems), ARG(IPC_FLAGS, semflg))
CALL(semop, ARG(INT, semid), ARG(POINTER, struct sembuf *tsops, sops_uaddr), ARG(UINT, nsops))
CALL(semtimedop, ARG(INT, semid), ARG(POINTER, struct sembuf *tsops, sops_uaddr), ARG(UINT, nsops),
     ARG(TIMESPEC, timeout))
CALL(send, ARG(INT, fd, s), ARG(BUFFER, buff, buf, buf_uaddr), ARG(ULONG, len),
     ARG(MESSAGE_FLAGS, flags))
CALL(sendmmsg, ARG(INT, fd, s), ARG(POINTER, struct mmsghdr *mmsg), ARG(UINT, vlen),
     ARG(MESSAGE_FLAGS, flags))
CALL(sendmsg, ARG(INT, fd, s), ARG(POINTER, struct user_msghdr *msg), ARG(MESSAGE_FLAGS, flags))
CALL(sendto, ARG(INT, fd, s), ARG(BUFFER, buff, buf, buf_uaddr), ARG(ULONG, len),
     ARG(MESSAGE_FLAGS, flags), ARG(SOCKET_ADDRESS, addr, to_uaddr, to_str),
     ARG(UINT, addr_len, tolen))
CALL(set_robust_list, ARG(POINTER, struct robust_list_head *head, list_head_uaddr), ARG(ULONG, len))
CALL(setdomainname, ARG(HOSTNAME, name, domainname_uaddr, domainname_str), ARG(INT, len))
CALL(sethostname, ARG(HOSTNAME, name, hostname_uaddr, name_str), ARG(INT, len))
CALL(setsockopt, ARG(INT, fd), ARG(SOCKET_LEVEL, level), ARG(UNNAMED, optname),
     ARG(POINTER, char *optval), ARG(UINT, optlen))
CALL_GIVING(ADDRESS, shmat, ARG(INT, shmid), ARG(POINTER, char *shmaddr), ARG(SHMAT_FLAGS, shmflg))
CALL(shmctl, ARG(INT, shmid), ARG(SHMCTL_COMMAND, cmd), ARG(POINTER, struct shmid_ds *buf))
CALL(shmdt, ARG(POINTER, char *shmaddr))
CALL(shmget, ARG(INT, key, key, key_str), ARG(ULONG, size), ARG(SHMGET_FLAGS, shmflg))
CALL(shutdown, ARG(INT, fd, s), ARG(SHUTDOWN, how))
CALL(socket, ARG(FAMILY, family), ARG(SOCKET_TYPE, type),
     ARG(INT, protocol, protocol, protocol_str))
CALL(socketcall, ARG(INT, call), ARG(POINTER, args))
CALL(socketpair, ARG(FAMILY, family), ARG(SOCKET_TYPE, type),
     ARG(INT, protocol, protocol, protocol_str), ARG(POINTER, int *usockvec, sv_uaddr))
