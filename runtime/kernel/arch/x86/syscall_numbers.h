/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The system calls of x86-64 and i386 by number, for syscalls.c. */
#ifndef SPILE_KERNEL_ARCH_X86_SYSCALL_NUMBERS_H
#define SPILE_KERNEL_ARCH_X86_SYSCALL_NUMBERS_H

#include "../syscall_layout.h"

#define IN_MEMORY BIT(8) /* the first register points to the arguments */
#define NO_FLAGS BIT(9)
#define SOCKETCALL BIT(10) /* the first register says which call it really is */
#define IPC BIT(11)

/* clang-format off */
static const u16 native_calls[] = {
	[0] = N(read), N(write), N(open), N(close), N(stat), N(fstat), N(lstat), N(poll), N(lseek),
	[9] = N(mmap), N(mprotect), N(munmap), N(brk), N(rt_sigaction), N(rt_sigprocmask),
	[15] = N(rt_sigreturn), N(ioctl), N(pread64), N(pwrite64), N(readv), N(writev), N(access),
	[22] = N(pipe), N(select), N(sched_yield), N(mremap), N(msync), N(mincore), N(madvise),
	[29] = N(shmget), N(shmat), N(shmctl), N(dup), N(dup2), N(pause), N(nanosleep),
	[36] = N(getitimer), N(alarm), N(setitimer), N(getpid), N(sendfile), N(socket), N(connect),
	[43] = N(accept), N(sendto), N(recvfrom), N(sendmsg), N(recvmsg), N(shutdown), N(bind),
	[50] = N(listen), N(getsockname), N(getpeername), N(socketpair), N(setsockopt),
	[55] = N(getsockopt), N(clone), N(fork), N(vfork), N(execve), N(exit), N(wait4), N(kill),
	[63] = N(uname), N(semget), N(semop), N(semctl), N(shmdt), N(msgget), N(msgsnd), N(msgrcv),
	[71] = N(msgctl), N(fcntl), N(flock), N(fsync), N(fdatasync), N(truncate), N(ftruncate),
	[78] = N(getdents), N(getcwd), N(chdir), N(fchdir), N(rename), N(mkdir), N(rmdir), N(creat),
	[86] = N(link), N(unlink), N(symlink), N(readlink), N(chmod), N(fchmod), N(chown),
	[93] = N(fchown), N(lchown), N(umask), N(gettimeofday), N(getrlimit), N(getrusage),
	[99] = N(sysinfo), N(times), N(ptrace), N(getuid), N(syslog), N(getgid), N(setuid),
	[106] = N(setgid), N(geteuid), N(getegid), N(setpgid), N(getppid), N(getpgrp), N(setsid),
	[113] = N(setreuid), N(setregid), N(getgroups), N(setgroups), N(setresuid), N(getresuid),
	[119] = N(setresgid), N(getresgid), N(getpgid), N(setfsuid), N(setfsgid), N(getsid),
	[125] = N(capget), N(capset), N(rt_sigpending), N(rt_sigtimedwait), N(rt_sigqueueinfo),
	[130] = N(rt_sigsuspend), N(sigaltstack), N(utime), N(mknod), N(uselib), N(personality),
	[136] = N(ustat), N(statfs), N(fstatfs), N(sysfs), N(getpriority), N(setpriority),
	[142] = N(sched_setparam), N(sched_getparam), N(sched_setscheduler), N(sched_getscheduler),
	[146] = N(sched_get_priority_max), N(sched_get_priority_min), N(sched_rr_get_interval),
	[149] = N(mlock), N(munlock), N(mlockall), N(munlockall), N(vhangup), N(modify_ldt),
	[155] = N(pivot_root), N(_sysctl), N(prctl), N(arch_prctl), N(adjtimex), N(setrlimit),
	[161] = N(chroot), N(sync), N(acct), N(settimeofday), N(mount), N(umount2), N(swapon),
	[168] = N(swapoff), N(reboot), N(sethostname), N(setdomainname), N(iopl), N(ioperm),
	[175] = N(init_module), N(delete_module),
	[179] = N(quotactl),
	[186] = N(gettid), N(readahead), N(setxattr), N(lsetxattr), N(fsetxattr), N(getxattr),
	[192] = N(lgetxattr), N(fgetxattr), N(listxattr), N(llistxattr), N(flistxattr),
	[197] = N(removexattr), N(lremovexattr), N(fremovexattr), N(tkill), N(time), N(futex),
	[203] = N(sched_setaffinity), N(sched_getaffinity), N(set_thread_area), N(io_setup),
	[207] = N(io_destroy), N(io_getevents), N(io_submit), N(io_cancel), N(get_thread_area),
	[212] = N(lookup_dcookie), N(epoll_create),
	[216] = N(remap_file_pages), N(getdents64), N(set_tid_address), N(restart_syscall),
	[220] = N(semtimedop), N(fadvise64), N(timer_create), N(timer_settime), N(timer_gettime),
	[225] = N(timer_getoverrun), N(timer_delete), N(clock_settime), N(clock_gettime),
	[229] = N(clock_getres), N(clock_nanosleep), N(exit_group), N(epoll_wait), N(epoll_ctl),
	[234] = N(tgkill), N(utimes),
	[237] = N(mbind), N(set_mempolicy), N(get_mempolicy), N(mq_open), N(mq_unlink),
	[242] = N(mq_timedsend), N(mq_timedreceive), N(mq_notify), N(mq_getsetattr), N(kexec_load),
	[247] = N(waitid), N(add_key), N(request_key), N(keyctl), N(ioprio_set), N(ioprio_get),
	[253] = N(inotify_init), N(inotify_add_watch), N(inotify_rm_watch), N(migrate_pages),
	[257] = N(openat), N(mkdirat), N(mknodat), N(fchownat), N(futimesat), N(newfstatat),
	[263] = N(unlinkat), N(renameat), N(linkat), N(symlinkat), N(readlinkat), N(fchmodat),
	[269] = N(faccessat), N(pselect6), N(ppoll), N(unshare), N(set_robust_list),
	[274] = N(get_robust_list), N(splice), N(tee), N(sync_file_range), N(vmsplice),
	[279] = N(move_pages), N(utimensat), N(epoll_pwait), N(signalfd), N(timerfd_create),
	[284] = N(eventfd), N(fallocate), N(timerfd_settime), N(timerfd_gettime), N(accept4),
	[289] = N(signalfd4), N(eventfd2), N(epoll_create1), N(dup3), N(pipe2), N(inotify_init1),
	[295] = N(preadv), N(pwritev), N(rt_tgsigqueueinfo), N(perf_event_open), N(recvmmsg),
	[300] = N(fanotify_init), N(fanotify_mark), N(prlimit64), N(name_to_handle_at),
	[304] = N(open_by_handle_at), N(clock_adjtime), N(syncfs), N(sendmmsg), N(setns), N(getcpu),
	[310] = N(process_vm_readv), N(process_vm_writev), N(kcmp), N(finit_module),
	[314] = N(sched_setattr), N(sched_getattr), N(renameat2), N(seccomp), N(getrandom),
	[319] = N(memfd_create), N(kexec_file_load), N(bpf), N(execveat), N(userfaultfd),
	[324] = N(membarrier), N(mlock2), N(copy_file_range), N(preadv2), N(pwritev2),
	[329] = N(pkey_mprotect), N(pkey_alloc), N(pkey_free), N(statx), N(io_pgetevents), N(rseq),
	[335] = N(uretprobe),
	[424] = N(pidfd_send_signal), N(io_uring_setup), N(io_uring_enter), N(io_uring_register),
	[428] = N(open_tree), N(move_mount), N(fsopen), N(fsconfig), N(fsmount), N(fspick),
	[434] = N(pidfd_open), N(clone3), N(close_range), N(openat2), N(pidfd_getfd), N(faccessat2),
	[440] = N(process_madvise), N(epoll_pwait2), N(mount_setattr), N(quotactl_fd),
	[444] = N(landlock_create_ruleset), N(landlock_add_rule), N(landlock_restrict_self),
	[447] = N(memfd_secret), N(process_mrelease), N(futex_waitv), N(set_mempolicy_home_node),
	[451] = N(cachestat), N(fchmodat2), N(map_shadow_stack), N(futex_wake), N(futex_wait),
	[456] = N(futex_requeue), N(statmount), N(listmount), N(lsm_get_self_attr),
	[460] = N(lsm_set_self_attr), N(lsm_list_modules), N(mseal), N(setxattrat), N(getxattrat),
	[465] = N(listxattrat), N(removexattrat), N(open_tree_attr), N(file_getattr),
	[469] = N(file_setattr),
};

/* Variants such as stat64 and getuid32 count as the call that they stand for. */
static const u16 compat_calls[] = {
	[0] = N(restart_syscall), N(exit), N(fork), N(read), N(write), N(open), N(close),
	[7] = N(waitpid), N(creat), N(link), N(unlink), N(execve), N(chdir), N(time), N(mknod),
	[15] = N(chmod), N(lchown),
	[18] = N(stat), N(lseek), N(getpid), N(mount), N(umount2), N(setuid), N(getuid), N(stime),
	[26] = N(ptrace), N(alarm), N(fstat), N(pause), N(utime),
	[33] = N(access), N(nice),
	[36] = N(sync), N(kill), N(rename), N(mkdir), N(rmdir), N(dup), N(pipe), N(times),
	[45] = N(brk), N(setgid), N(getgid), N(signal), N(geteuid), N(getegid), N(acct), N(umount2),
	[54] = N(ioctl), N(fcntl),
	[57] = N(setpgid),
	[59] = N(uname), N(umask), N(chroot), N(ustat), N(dup2), N(getppid), N(getpgrp), N(setsid),
	[67] = N(sigaction), N(sgetmask), N(ssetmask), N(setreuid), N(setregid), N(sigsuspend),
	[73] = N(sigpending), N(sethostname), N(setrlimit), N(getrlimit), N(getrusage),
	[78] = N(gettimeofday), N(settimeofday), N(getgroups), N(setgroups), N(select), N(symlink),
	[84] = N(lstat), N(readlink), N(uselib), N(swapon), N(reboot), N(readdir), N(mmap),
	[91] = N(munmap), N(truncate), N(ftruncate), N(fchmod), N(fchown), N(getpriority),
	[97] = N(setpriority),
	[99] = N(statfs), N(fstatfs), N(ioperm), N(socketcall), N(syslog), N(setitimer),
	[105] = N(getitimer), N(stat), N(lstat), N(fstat), N(uname), N(iopl), N(vhangup),
	[114] = N(wait4), N(swapoff), N(sysinfo), N(ipc), N(fsync), N(sigreturn), N(clone),
	[121] = N(setdomainname), N(uname), N(modify_ldt), N(adjtimex), N(mprotect), N(sigprocmask),
	[128] = N(init_module), N(delete_module),
	[131] = N(quotactl), N(getpgid), N(fchdir), N(bdflush), N(sysfs), N(personality),
	[138] = N(setfsuid), N(setfsgid), N(_llseek), N(getdents), N(select), N(flock), N(msync),
	[145] = N(readv), N(writev), N(getsid), N(fdatasync), N(_sysctl), N(mlock), N(munlock),
	[152] = N(mlockall), N(munlockall), N(sched_setparam), N(sched_getparam),
	[156] = N(sched_setscheduler), N(sched_getscheduler), N(sched_yield),
	[159] = N(sched_get_priority_max), N(sched_get_priority_min), N(sched_rr_get_interval),
	[162] = N(nanosleep), N(mremap), N(setresuid), N(getresuid),
	[168] = N(poll),
	[170] = N(setresgid), N(getresgid), N(prctl), N(rt_sigreturn), N(rt_sigaction),
	[175] = N(rt_sigprocmask), N(rt_sigpending), N(rt_sigtimedwait), N(rt_sigqueueinfo),
	[179] = N(rt_sigsuspend), N(pread64), N(pwrite64), N(chown), N(getcwd), N(capget),
	[185] = N(capset), N(sigaltstack), N(sendfile),
	[190] = N(vfork), N(getrlimit), N(mmap2), N(truncate), N(ftruncate), N(stat), N(lstat),
	[197] = N(fstat), N(lchown), N(getuid), N(getgid), N(geteuid), N(getegid), N(setreuid),
	[204] = N(setregid), N(getgroups), N(setgroups), N(fchown), N(setresuid), N(getresuid),
	[210] = N(setresgid), N(getresgid), N(chown), N(setuid), N(setgid), N(setfsuid),
	[216] = N(setfsgid), N(pivot_root), N(mincore), N(madvise), N(getdents64), N(fcntl),
	[224] = N(gettid), N(readahead), N(setxattr), N(lsetxattr), N(fsetxattr), N(getxattr),
	[230] = N(lgetxattr), N(fgetxattr), N(listxattr), N(llistxattr), N(flistxattr),
	[235] = N(removexattr), N(lremovexattr), N(fremovexattr), N(tkill), N(sendfile), N(futex),
	[241] = N(sched_setaffinity), N(sched_getaffinity), N(set_thread_area), N(get_thread_area),
	[245] = N(io_setup), N(io_destroy), N(io_getevents), N(io_submit), N(io_cancel),
	[250] = N(fadvise64),
	[252] = N(exit_group), N(lookup_dcookie), N(epoll_create), N(epoll_ctl), N(epoll_wait),
	[257] = N(remap_file_pages), N(set_tid_address), N(timer_create), N(timer_settime),
	[261] = N(timer_gettime), N(timer_getoverrun), N(timer_delete), N(clock_settime),
	[265] = N(clock_gettime), N(clock_getres), N(clock_nanosleep), N(statfs64), N(fstatfs64),
	[270] = N(tgkill), N(utimes), N(fadvise64),
	[274] = N(mbind), N(get_mempolicy), N(set_mempolicy), N(mq_open), N(mq_unlink),
	[279] = N(mq_timedsend), N(mq_timedreceive), N(mq_notify), N(mq_getsetattr), N(kexec_load),
	[284] = N(waitid),
	[286] = N(add_key), N(request_key), N(keyctl), N(ioprio_set), N(ioprio_get),
	[291] = N(inotify_init), N(inotify_add_watch), N(inotify_rm_watch), N(migrate_pages),
	[295] = N(openat), N(mkdirat), N(mknodat), N(fchownat), N(futimesat), N(newfstatat),
	[301] = N(unlinkat), N(renameat), N(linkat), N(symlinkat), N(readlinkat), N(fchmodat),
	[307] = N(faccessat), N(pselect6), N(ppoll), N(unshare), N(set_robust_list),
	[312] = N(get_robust_list), N(splice), N(sync_file_range), N(tee), N(vmsplice),
	[317] = N(move_pages), N(getcpu), N(epoll_pwait), N(utimensat), N(signalfd),
	[322] = N(timerfd_create), N(eventfd), N(fallocate), N(timerfd_settime), N(timerfd_gettime),
	[327] = N(signalfd4), N(eventfd2), N(epoll_create1), N(dup3), N(pipe2), N(inotify_init1),
	[333] = N(preadv), N(pwritev), N(rt_tgsigqueueinfo), N(perf_event_open), N(recvmmsg),
	[338] = N(fanotify_init), N(fanotify_mark), N(prlimit64), N(name_to_handle_at),
	[342] = N(open_by_handle_at), N(clock_adjtime), N(syncfs), N(sendmmsg), N(setns),
	[347] = N(process_vm_readv), N(process_vm_writev), N(kcmp), N(finit_module),
	[351] = N(sched_setattr), N(sched_getattr), N(renameat2), N(seccomp), N(getrandom),
	[356] = N(memfd_create), N(bpf), N(execveat), N(socket), N(socketpair), N(bind), N(connect),
	[363] = N(listen), N(accept4), N(getsockopt), N(setsockopt), N(getsockname), N(getpeername),
	[369] = N(sendto), N(sendmsg), N(recvfrom), N(recvmsg), N(shutdown), N(userfaultfd),
	[375] = N(membarrier), N(mlock2), N(copy_file_range), N(preadv2), N(pwritev2),
	[380] = N(pkey_mprotect), N(pkey_alloc), N(pkey_free), N(statx), N(arch_prctl),
	[385] = N(io_pgetevents), N(rseq),
	[393] = N(semget), N(semctl), N(shmget), N(shmctl), N(shmat), N(shmdt), N(msgget),
	[400] = N(msgsnd), N(msgrcv), N(msgctl), N(clock_gettime), N(clock_settime),
	[405] = N(clock_adjtime), N(clock_getres), N(clock_nanosleep), N(timer_gettime),
	[409] = N(timer_settime), N(timerfd_gettime), N(timerfd_settime), N(utimensat), N(pselect6),
	[414] = N(ppoll),
	[416] = N(io_pgetevents), N(recvmmsg), N(mq_timedsend), N(mq_timedreceive), N(semtimedop),
	[421] = N(rt_sigtimedwait), N(futex), N(sched_rr_get_interval), N(pidfd_send_signal),
	[425] = N(io_uring_setup), N(io_uring_enter), N(io_uring_register), N(open_tree),
	[429] = N(move_mount), N(fsopen), N(fsconfig), N(fsmount), N(fspick), N(pidfd_open),
	[435] = N(clone3), N(close_range), N(openat2), N(pidfd_getfd), N(faccessat2),
	[440] = N(process_madvise), N(epoll_pwait2), N(mount_setattr), N(quotactl_fd),
	[444] = N(landlock_create_ruleset), N(landlock_add_rule), N(landlock_restrict_self),
	[447] = N(memfd_secret), N(process_mrelease), N(futex_waitv), N(set_mempolicy_home_node),
	[451] = N(cachestat), N(fchmodat2), N(map_shadow_stack), N(futex_wake), N(futex_wait),
	[456] = N(futex_requeue), N(statmount), N(listmount), N(lsm_get_self_attr),
	[460] = N(lsm_set_self_attr), N(lsm_list_modules), N(mseal), N(setxattrat), N(getxattrat),
	[465] = N(listxattrat), N(removexattrat), N(open_tree_attr), N(file_getattr),
	[469] = N(file_setattr),
};
/* clang-format on */

static const u16 compat_layouts[ARRAY_SIZE(compat_calls)] = {
	[22] = NO_FLAGS,	   /* umount */
	[82] = IN_MEMORY,	   /* select */
	[90] = IN_MEMORY,	   /* mmap */
	[102] = SOCKETCALL,	   /* socketcall */
	[117] = IPC,		   /* ipc */
	[120] = TLS_FIRST,	   /* clone */
	[180] = PAIR(3),	   /* pread64 */
	[181] = PAIR(3),	   /* pwrite64 */
	[193] = PAIR(1),	   /* truncate64 */
	[194] = PAIR(1),	   /* ftruncate64 */
	[225] = PAIR(1),	   /* readahead */
	[250] = PAIR(1),	   /* fadvise64 */
	[253] = PAIR(0),	   /* lookup_dcookie */
	[272] = PAIR(1) | PAIR(2), /* fadvise64_64 */
	[314] = PAIR(1) | PAIR(2), /* sync_file_range */
	[324] = PAIR(2) | PAIR(3), /* fallocate */
	[333] = PAIR(3),	   /* preadv */
	[334] = PAIR(3),	   /* pwritev */
	[339] = PAIR(2),	   /* fanotify_mark */
	[403] = TIME64,		   /* clock_gettime64 */
	[404] = TIME64,		   /* clock_settime64 */
	[405] = TIME64,		   /* clock_adjtime64 */
	[406] = TIME64,		   /* clock_getres_time64 */
	[407] = TIME64,		   /* clock_nanosleep_time64 */
	[408] = TIME64,		   /* timer_gettime64 */
	[409] = TIME64,		   /* timer_settime64 */
	[410] = TIME64,		   /* timerfd_gettime64 */
	[411] = TIME64,		   /* timerfd_settime64 */
	[412] = TIME64,		   /* utimensat_time64 */
	[413] = TIME64,		   /* pselect6_time64 */
	[414] = TIME64,		   /* ppoll_time64 */
	[416] = TIME64,		   /* io_pgetevents_time64 */
	[417] = TIME64,		   /* recvmmsg_time64 */
	[418] = TIME64,		   /* mq_timedsend_time64 */
	[419] = TIME64,		   /* mq_timedreceive_time64 */
	[420] = TIME64,		   /* semtimedop_time64 */
	[421] = TIME64,		   /* rt_sigtimedwait_time64 */
	[422] = TIME64,		   /* futex_time64 */
	[423] = TIME64,		   /* sched_rr_get_interval_time64 */
};

#endif
