/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of table.h for processes, memory, signals, time and the system. */
CALL(_sysctl, ARG(POINTER, args, args))
CALL(acct, ARG(STRING, name, filename))
CALL(add_key, ARG(STRING, _type, type_uaddr), ARG(STRING, _description, description_uaddr),
     ARG(BUFFER, _payload, payload_uaddr), ARG(ULONG, plen), ARG(INT, ringid))
CALL(adjtimex, ARG(TIMEX, struct __kernel_timex *txc_p, buf_uaddr, buf_str))
CALL(alarm, ARG(UINT, seconds))
CALL(arch_prctl, ARG(ARCH_OPTION, option, code, code_str), ARG(ADDRESS, arg2, addr))
CALL(bpf, ARG(BPF_COMMAND, cmd), ARG(POINTER, union bpf_attr *uattr, attr_uaddr), ARG(UINT, size))
CALL(brk, ARG(ADDRESS, brk))
CALL(capget, ARG(POINTER, header), ARG(POINTER, dataptr, data_uaddr))
CALL(capset, ARG(POINTER, header), ARG(POINTER, data))
CALL(clock_adjtime, ARG(CLOCK, which_clock, clk_id, clk_id_str),
     ARG(TIMEX, struct __kernel_timex *utx, tx_uaddr, tx_uaddr_str))
CALL(clock_getres, ARG(CLOCK, which_clock, clk_id, clk_id_str),
     ARG(POINTER, struct __kernel_timespec *tp, res_uaddr))
CALL(clock_gettime, ARG(CLOCK, which_clock, clk_id, clk_id_str),
     ARG(POINTER, struct __kernel_timespec *tp))
CALL(clock_nanosleep, ARG(CLOCK, which_clock, clk_id, clk_id_str), ARG(TIMER_FLAGS, flags),
     ARG(TIMESPEC, rqtp, req_uaddr, req_str),
     ARG(POINTER, struct __kernel_timespec *rmtp, rem_uaddr))
CALL(clock_settime, ARG(CLOCK, which_clock, clk_id, clk_id_str),
     ARG(TIMESPEC, tp, tp_uaddr, tp_uaddr_str))
CALL_GIVING(CHILD, clone, ARG(CLONE_FLAGS, clone_flags), ARG(ADDRESS, newsp, stack_start),
	    ARG(POINTER, int *parent_tidptr, parent_tid_uaddr),
	    ARG(POINTER, int *child_tidptr, child_tid_uaddr), ARG(UNUSED, tls, none))
CALL_GIVING(CHILD, clone3, ARG(POINTER, struct clone_args *uargs), ARG(ULONG, size))
CALL(delete_module, ARG(STRING, name_user), ARG(DELETE_MODULE_FLAGS, flags))
CALL(execve, ARG(STRING, filename), ARG(ARGUMENTS, argv, args), ARG(ENVIRONMENT, envp, env_str))
CALL(execveat, ARG(DIRECTORY, fd, dirfd, dirfd_str), ARG(STRING, filename),
     ARG(ARGUMENTS, argv, args), ARG(ENVIRONMENT, envp, env_str), ARG(AT_FLAGS, flags))
CALL_GIVING(NONE, exit, ARG(INT, error_code, status))
CALL_GIVING(NONE, exit_group, ARG(INT, error_code, status))
CALL(finit_module, ARG(INT, fd), ARG(STRING, uargs), ARG(FINIT_MODULE_FLAGS, flags))
CALL_GIVING(CHILD, fork)
CALL(get_mempolicy, ARG(POINTER, int *policy), ARG(POINTER, unsigned long *nmask),
     ARG(ULONG, maxnode), ARG(ADDRESS, addr), ARG(GET_POLICY_FLAGS, flags))
CALL(get_thread_area, ARG(USER_DESC, struct user_desc *u_info, u_info_uaddr, u_info_str))
CALL(getcpu, ARG(POINTER, unsigned int *cpup, cpu_uaddr),
     ARG(POINTER, unsigned int *nodep, node_uaddr),
     ARG(POINTER, struct getcpu_cache *unused, tcache_uaddr))
CALL(getegid)
CALL(geteuid)
CALL(getgid)
CALL(getgroups, ARG(INT, gidsetsize, size), ARG(POINTER, gid_t *grouplist, list_uaddr))
CALL(getitimer, ARG(ITIMER, which), ARG(POINTER, struct __kernel_old_itimerval *value))
CALL(getpeername, ARG(INT, fd, s), ARG(POINTER, struct sockaddr *usockaddr, name_uaddr),
     ARG(POINTER, int *usockaddr_len, namelen_uaddr))
CALL(getpgid, ARG(INT, pid))
CALL(getpgrp)
CALL(getpid)
CALL(getppid)
CALL(getpriority, ARG(PRIORITY_WHICH, which), ARG(INT, who))
CALL(getrandom, ARG(STRING, char *ubuf, buf_uaddr), ARG(ULONG, len, count),
     ARG(RANDOM_FLAGS, flags))
CALL(getresgid, ARG(POINTER, gid_t *rgidp, rgid_uaddr), ARG(POINTER, gid_t *egidp, egid_uaddr),
     ARG(POINTER, gid_t *sgidp, sgid_uaddr))
CALL(getresuid, ARG(POINTER, uid_t *ruidp, ruid_uaddr), ARG(POINTER, uid_t *euidp, euid_uaddr),
     ARG(POINTER, uid_t *suidp, suid_uaddr))
CALL(getrlimit, ARG(RESOURCE, resource), ARG(POINTER, struct rlimit *rlim))
CALL(getrusage, ARG(RUSAGE_WHO, who), ARG(POINTER, struct rusage *ru, usage_uaddr))
CALL(getsid, ARG(INT, pid))
CALL(gettid)
CALL(gettimeofday, ARG(POINTER, struct __kernel_old_timeval *tv), ARG(POINTER, struct timezone *tz))
CALL(getuid)
CALL(init_module, ARG(POINTER, umod), ARG(ULONG, len), ARG(STRING, uargs))
CALL(ioperm, ARG(ADDRESS, from), ARG(ADDRESS, num), ARG(FLAGS, turn_on))
CALL(iopl, ARG(UINT, level))
CALL(ioprio_get, ARG(IOPRIO_WHO, which), ARG(INT, who))
CALL(ioprio_set, ARG(IOPRIO_WHO, which), ARG(INT, who), ARG(IOPRIO, ioprio, ioprio, ioprio_str))
CALL(kcmp, ARG(INT, pid1), ARG(INT, pid2), ARG(KCMP_TYPE, type), ARG(ULONG, idx1), ARG(ULONG, idx2))
CALL(kexec_file_load, ARG(INT, kernel_fd), ARG(INT, initrd_fd), ARG(ULONG, cmdline_len),
     ARG(STRING, cmdline_ptr, cmdline), ARG(KEXEC_FILE_FLAGS, flags))
CALL(kexec_load, ARG(ADDRESS, entry), ARG(ULONG, nr_segments),
     ARG(POINTER, struct kexec_segment *segments), ARG(KEXEC_FLAGS, flags))
CALL(keyctl, ARG(KEYCTL_OPTION, option), ARG(LONG, arg2), ARG(LONG, arg3), ARG(LONG, arg4),
     ARG(LONG, arg5))
CALL(kill, ARG(INT, pid), ARG(SIGNAL, sig, sig, sig_name))
CALL(landlock_add_rule, ARG(INT, ruleset_fd), ARG(INT, rule_type), ARG(POINTER, rule_attr),
     ARG(FLAGS, flags))
CALL(landlock_create_ruleset, ARG(POINTER, struct landlock_ruleset_attr *attr), ARG(ULONG, size),
     ARG(FLAGS, flags))
CALL(landlock_restrict_self, ARG(INT, ruleset_fd), ARG(FLAGS, flags))
CALL(listns, ARG(POINTER, req), ARG(POINTER, u64 *ns_ids), ARG(ULONG, nr_ns_ids), ARG(FLAGS, flags))
CALL(lsm_get_self_attr, ARG(UINT, attr), ARG(POINTER, struct lsm_ctx *ctx, ctx, ctx_uaddr),
     ARG(POINTER, u32 *size, size, size_uaddr), ARG(FLAGS, flags))
CALL(lsm_list_modules, ARG(POINTER, u64 *ids), ARG(POINTER, u32 *size), ARG(FLAGS, flags))
CALL(lsm_set_self_attr, ARG(UINT, attr), ARG(POINTER, struct lsm_ctx *ctx, ctx, ctx_uaddr),
     ARG(UINT, size), ARG(FLAGS, flags))
CALL(madvise, ARG(ADDRESS, start), ARG(ULONG, len_in, length),
     ARG(MEMORY_ADVICE, behavior, advice, advice_str))
CALL_GIVING(ADDRESS, map_shadow_stack, ARG(ADDRESS, addr), ARG(ULONG, size), ARG(FLAGS, flags))
CALL(mbind, ARG(ADDRESS, start), ARG(ULONG, len), ARG(MEMORY_POLICY, mode),
     ARG(POINTER, unsigned long *nmask), ARG(ULONG, maxnode), ARG(MOVE_FLAGS, flags))
CALL(membarrier, ARG(MEMBARRIER_COMMAND, cmd), ARG(INT, flags, flags, flags_str),
     ARG(UNUSED, cpu_id, none))
CALL(memfd_create, ARG(STRING, uname), ARG(MEMFD_FLAGS, flags))
CALL(memfd_secret, ARG(FD_FLAGS, flags))
CALL(migrate_pages, ARG(INT, pid), ARG(ULONG, maxnode),
     ARG(POINTER, unsigned long *old_nodes, old_nodes),
     ARG(POINTER, unsigned long *new_nodes, new_nodes))
CALL(mincore, ARG(ADDRESS, start), ARG(ULONG, len, length), ARG(POINTER, unsigned char *vec))
CALL(mlock, ARG(ADDRESS, start, addr), ARG(ULONG, len))
CALL(mlock2, ARG(ADDRESS, start, addr), ARG(ULONG, len), ARG(MLOCK_FLAGS, flags))
CALL(mlockall, ARG(MLOCKALL_FLAGS, flags))
CALL_GIVING(ADDRESS, mmap, ARG(ADDRESS, addr, start), ARG(ULONG, len, len, length),
	    ARG(PROTECTION, prot), ARG(MAP_FLAGS, flags), ARG(INT, fd),
	    ARG(LONG, off, offset, pgoffset))
CALL_GIVING(ADDRESS, mmap2, ARG(ADDRESS, addr, start), ARG(ULONG, len, len, length),
	    ARG(PROTECTION, prot), ARG(MAP_FLAGS, flags), ARG(INT, fd),
	    ARG(PAGES, pgoff, offset, pgoffset))
CALL(modify_ldt, ARG(INT, func), ARG(POINTER, ptr), ARG(ULONG, bytecount))
CALL(move_pages, ARG(INT, pid), ARG(ULONG, nr_pages), ARG(POINTER, void **pages, pages),
     ARG(POINTER, int *nodes, nodes), ARG(POINTER, int *status, status), ARG(MOVE_FLAGS, flags))
CALL(mprotect, ARG(ADDRESS, start, addr), ARG(ULONG, len), ARG(PROTECTION, prot))
CALL_GIVING(ADDRESS, mremap, ARG(ADDRESS, addr, old_address), ARG(SIZE, old_len, old_size),
	    ARG(SIZE, new_len, new_size), ARG(MREMAP_FLAGS, flags),
	    ARG(ADDRESS, new_addr, new_address))
CALL(mseal, ARG(ADDRESS, start), ARG(ULONG, len), ARG(FLAGS, flags))
CALL(msync, ARG(ADDRESS, start), ARG(ULONG, len, length), ARG(MSYNC_FLAGS, flags))
CALL(munlock, ARG(ADDRESS, start, addr), ARG(SIZE, len))
CALL(munlockall)
CALL(munmap, ARG(ADDRESS, addr, start), ARG(ULONG, len, length))
CALL(nanosleep, ARG(TIMESPEC, rqtp, req_uaddr, req_str),
     ARG(POINTER, struct __kernel_timespec *rmtp, rem_uaddr))
CALL(nice, ARG(INT, increment, inc))
CALL(pause)
CALL(perf_event_open, ARG(POINTER, struct perf_event_attr *attr_uptr, attr_uaddr), ARG(INT, pid),
     ARG(INT, cpu), ARG(INT, group_fd), ARG(PERF_FLAGS, flags))
CALL(personality, ARG(FLAGS, personality, persona))
CALL(pidfd_getfd, ARG(INT, pidfd), ARG(INT, fd), ARG(FLAGS, flags))
CALL(pidfd_open, ARG(INT, pid), ARG(FLAGS, flags))
CALL(pidfd_send_signal, ARG(INT, pidfd), ARG(SIGNAL, sig), ARG(POINTER, siginfo_t *info),
     ARG(FLAGS, flags))
CALL(pkey_alloc, ARG(ULONG, flags, flags, flags_str),
     ARG(PKEY_RIGHTS, init_val, init_val, init_val_str))
CALL(pkey_free, ARG(INT, pkey))
CALL(pkey_mprotect, ARG(ADDRESS, start, addr), ARG(ULONG, len), ARG(PROTECTION, prot),
     ARG(INT, pkey))
CALL(prctl, ARG(PRCTL_OPTION, option), ARG(ADDRESS, arg2), ARG(ADDRESS, arg3), ARG(ADDRESS, arg4),
     ARG(ADDRESS, arg5))
CALL(prlimit64, ARG(INT, pid), ARG(RESOURCE, resource), ARG(LIMITS64, new_rlim),
     ARG(POINTER, struct rlimit64 *old_rlim))
CALL(process_madvise, ARG(INT, pidfd), ARG(POINTER, struct iovec *vec), ARG(ULONG, vlen),
     ARG(MEMORY_ADVICE, behavior), ARG(FLAGS, flags))
CALL(process_mrelease, ARG(INT, pidfd), ARG(FLAGS, flags))
CALL(process_vm_readv, ARG(INT, pid), ARG(POINTER, struct iovec *lvec, local_iov_uaddr),
     ARG(ULONG, liovcnt), ARG(POINTER, struct iovec *rvec, remote_iov_uaddr), ARG(ULONG, riovcnt),
     ARG(ULONG, flags, flags, flags_str))
CALL(process_vm_writev, ARG(INT, pid), ARG(POINTER, struct iovec *lvec, local_iov_uaddr),
     ARG(ULONG, liovcnt), ARG(POINTER, struct iovec *rvec, remote_iov_uaddr), ARG(ULONG, riovcnt),
     ARG(ULONG, flags, flags, flags_str))
CALL(ptrace, ARG(PTRACE_REQUEST, request), ARG(INT, pid), ARG(ADDRESS, addr), ARG(ADDRESS, data))
CALL(reboot, ARG(REBOOT_MAGIC, magic1, magic, magic_str), ARG(REBOOT_MAGIC, magic2),
     ARG(REBOOT_COMMAND, cmd, flag, flag_str), ARG(POINTER, arg))
CALL(remap_file_pages, ARG(ADDRESS, start), ARG(ADDRESS, size), ARG(PROTECTION, prot),
     ARG(ADDRESS, pgoff), ARG(MAP_FLAGS, flags))
CALL(request_key, ARG(STRING, _type, type_uaddr, type_str),
     ARG(STRING, _description, description_uaddr, description_str),
     ARG(POINTER, char *_callout_info, callout_info_uaddr), ARG(INT, destringid))
CALL(restart_syscall)
CALL(rseq, ARG(POINTER, struct rseq *rseq), ARG(UINT, rseq_len), ARG(FLAGS, flags), ARG(UINT, sig))
CALL(rseq_slice_yield)
CALL(rt_sigaction, ARG(SIGNAL, sig), ARG(SIGNAL_ACTION, act), ARG(POINTER, struct sigaction *oact),
     ARG(SIZE, sigsetsize))
CALL(rt_sigpending, ARG(POINTER, sigset_t *uset, set_uaddr), ARG(ULONG, sigsetsize))
CALL(rt_sigprocmask, ARG(MASK_CHANGE, how), ARG(SIGNAL_SET, nset, set_uaddr, set_str),
     ARG(POINTER, sigset_t *oset, oldset_uaddr), ARG(UINT, sigsetsize))
CALL(rt_sigqueueinfo, ARG(INT, pid), ARG(SIGNAL, sig, sig, sig_name),
     ARG(SIGINFO, uinfo, uinfo_uaddr, siginfo_str))
CALL(rt_sigreturn)
CALL(rt_sigsuspend, ARG(SIGNAL_SET, unewset, set_uaddr, set_str), ARG(ULONG, sigsetsize))
CALL(rt_sigtimedwait, ARG(SIGNAL_SET, uthese),
     ARG(SIGINFO, siginfo_t *uinfo, uinfo_uaddr, uinfo_str), ARG(TIMESPEC, uts),
     ARG(SIZE, sigsetsize))
CALL(rt_tgsigqueueinfo, ARG(INT, tgid), ARG(INT, pid, tid), ARG(SIGNAL, sig), ARG(SIGINFO, uinfo))
CALL(sched_get_priority_max, ARG(POLICY, policy))
CALL(sched_get_priority_min, ARG(POLICY, policy))
CALL(sched_getaffinity, ARG(INT, pid), ARG(UINT, len),
     ARG(POINTER, unsigned long *user_mask_ptr, mask_uaddr))
CALL(sched_getattr, ARG(INT, pid),
     ARG(SCHED_ATTR, struct sched_attr *uattr, sched_attr_uaddr, sched_attr_str),
     ARG(UINT, usize, size), ARG(UINT, flags, flags, flags_str))
CALL(sched_getparam, ARG(INT, pid), ARG(POINTER, struct sched_param *param, p_uaddr))
CALL(sched_getscheduler, ARG(INT, pid))
CALL(sched_rr_get_interval, ARG(INT, pid),
     ARG(POINTER, struct __kernel_timespec *interval, tp_uaddr))
CALL(sched_setaffinity, ARG(INT, pid), ARG(UINT, len),
     ARG(POINTER, unsigned long *user_mask_ptr, mask_uaddr))
CALL(sched_setattr, ARG(INT, pid),
     ARG(SCHED_ATTR, struct sched_attr *uattr, sched_attr_uaddr, sched_attr_str),
     ARG(UINT, flags, flags, flags_str))
CALL(sched_setparam, ARG(INT, pid), ARG(POINTER, struct sched_param *param, p_uaddr))
CALL(sched_setscheduler, ARG(INT, pid), ARG(POLICY, policy),
     ARG(POINTER, struct sched_param *param, p_uaddr))
CALL(sched_yield)
CALL(seccomp, ARG(SECCOMP_OPERATION, op), ARG(SECCOMP_FLAGS, flags), ARG(POINTER, uargs))
CALL(set_mempolicy, ARG(MEMORY_POLICY, mode), ARG(POINTER, unsigned long *nmask),
     ARG(ULONG, maxnode))
CALL(set_mempolicy_home_node, ARG(ADDRESS, start), ARG(ULONG, len), ARG(ULONG, home_node),
     ARG(FLAGS, flags))
CALL(set_thread_area, ARG(USER_DESC, struct user_desc *u_info, u_info_uaddr, u_info_str))
CALL(set_tid_address, ARG(POINTER, int *tidptr))
CALL(setfsgid, ARG(ID, gid, fsgid))
CALL(setfsuid, ARG(ID, uid, fsuid))
CALL(setgid, ARG(ID, gid))
CALL(setgroups, ARG(INT, gidsetsize, size), ARG(POINTER, gid_t *grouplist, list_uaddr))
CALL(setitimer, ARG(ITIMER, which), ARG(ITIMERVAL, value),
     ARG(POINTER, struct __kernel_old_itimerval *ovalue))
CALL(setns, ARG(INT, fd), ARG(CLONE_FLAGS, flags, nstype, nstype_str))
CALL(setpgid, ARG(INT, pid), ARG(INT, pgid))
CALL(setpriority, ARG(PRIORITY_WHICH, which), ARG(INT, who), ARG(INT, niceval, prio))
CALL(setregid, ARG(ID, rgid), ARG(ID, egid))
CALL(setresgid, ARG(ID, rgid), ARG(ID, egid), ARG(ID, sgid))
CALL(setresuid, ARG(ID, ruid), ARG(ID, euid), ARG(ID, suid))
CALL(setreuid, ARG(ID, ruid), ARG(ID, euid))
CALL(setrlimit, ARG(RESOURCE, resource), ARG(LIMITS, rlim))
CALL(setsid)
CALL(settimeofday, ARG(TIMEVAL, tv), ARG(TIMEZONE, tz))
CALL(setuid, ARG(ID, uid))
CALL(sgetmask)
CALL(sigaction, ARG(SIGNAL, sig), ARG(OLD_SIGNAL_ACTION, act, act_uaddr, act_str),
     ARG(POINTER, oact))
CALL(sigaltstack, ARG(SIGNAL_STACK, uss), ARG(POINTER, stack_t *uoss))
CALL_GIVING(ADDRESS, signal, ARG(SIGNAL, sig), ARG(SIGNAL_HANDLER, handler, handler, handler_str))
CALL(signalfd, ARG(INT, ufd, none), ARG(POINTER, sigset_t *user_mask, none),
     ARG(SIZE, sizemask, none))
CALL(signalfd4, ARG(INT, ufd, none), ARG(POINTER, sigset_t *user_mask, none),
     ARG(SIZE, sizemask, none), ARG(SIGNALFD_FLAGS, flags))
CALL(sigpending, ARG(POINTER, uset, set))
CALL(sigprocmask, ARG(MASK_CHANGE, how), ARG(POINTER, nset, set_uaddr),
     ARG(POINTER, oset, oldset_uaddr))
CALL(sigreturn)
CALL(sigsuspend, ARG(UNUSED, unused1, none), ARG(UNUSED, unused2, none),
     ARG(SIGNAL_MASK, mask, mask, mask_str))
CALL(ssetmask, ARG(SIGNAL_MASK, newmask, newmask, newmask_str))
CALL(stime, ARG(POINTER, int *tptr, t_uaddr))
CALL(sysinfo, ARG(SYSINFO, struct sysinfo *info, info_uaddr, info_str))
CALL(syslog, ARG(INT, type), ARG(POINTER, char *buf, bufp_uaddr), ARG(INT, len))
CALL(tgkill, ARG(INT, tgid), ARG(INT, pid), ARG(SIGNAL, sig))
CALL(time, ARG(POINTER, __kernel_old_time_t *tloc, t_uaddr))
CALL(timer_create, ARG(CLOCK, which_clock, clockid, clockid_str),
     ARG(POINTER, struct sigevent *timer_event_spec, evp_uaddr),
     ARG(POINTER, timer_t *created_timer_id, timerid_uaddr))
CALL(timer_delete, ARG(INT, timer_id, timerid))
CALL(timer_getoverrun, ARG(INT, timer_id, timerid))
CALL(timer_gettime, ARG(INT, timer_id, timerid),
     ARG(POINTER, struct __kernel_itimerspec *setting, value_uaddr))
CALL(timer_settime, ARG(INT, timer_id, timerid), ARG(INT, flags, flags, flags_str),
     ARG(ITIMERSPEC, new_setting, value_uaddr, value_str),
     ARG(POINTER, struct __kernel_itimerspec *old_setting, ovalue_uaddr))
CALL(timerfd_create, ARG(CLOCK, clockid), ARG(TIMERFD_FLAGS, flags))
CALL(timerfd_gettime, ARG(INT, ufd, fd),
     ARG(POINTER, struct __kernel_itimerspec *otmr, value_uaddr))
CALL(timerfd_settime, ARG(INT, ufd, fd), ARG(TIMERFD_FLAGS, flags),
     ARG(ITIMERSPEC, utmr, value_uaddr, value_str),
     ARG(POINTER, struct __kernel_itimerspec *otmr, ovalue_uaddr))
CALL(times, ARG(TIMES, struct tms *tbuf, buf_uaddr, buf_str))
CALL(tkill, ARG(INT, pid), ARG(SIGNAL, sig))
CALL(uname, ARG(POINTER, struct new_utsname *name))
CALL(unshare, ARG(CLONE_FLAGS, unshare_flags))
CALL(uprobe)
CALL(uretprobe)
CALL(uselib, ARG(STRING, library))
CALL(userfaultfd, ARG(FD_FLAGS, flags))
CALL_GIVING(CHILD, vfork)
CALL(vhangup)
CALL(wait4, ARG(INT, upid, pid), ARG(POINTER, int *stat_addr, status_uaddr),
     ARG(WAIT_OPTIONS, options), ARG(POINTER, struct rusage *ru, rusage_uaddr))
CALL(waitid, ARG(WAIT_IDTYPE, which), ARG(INT, upid, pid), ARG(POINTER, struct siginfo *infop),
     ARG(WAIT_OPTIONS, options), ARG(POINTER, struct rusage *ru, rusage_uaddr))
CALL(waitpid, ARG(INT, pid), ARG(POINTER, int *stat_addr, status_uaddr), ARG(WAIT_OPTIONS, options))
