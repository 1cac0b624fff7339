/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The system calls of AArch64 and of 32-bit Arm (EABI) by number, for syscalls.c. */
#ifndef SPILE_KERNEL_ARCH_ARM64_SYSCALL_NUMBERS_H
#define SPILE_KERNEL_ARCH_ARM64_SYSCALL_NUMBERS_H

#include "../syscall_layout.h"

/* A pair starts in an even register, so a call either skips one or moves an argument into it. */
#define SKIP(index) BIT(8 + (index))
#define SECOND_IS_LAST BIT(14)

/* clang-format off */
static const u16 native_calls[] = {
	[0] = N(io_setup), N(io_destroy), N(io_submit), N(io_cancel), N(io_getevents), N(setxattr),
	[6] = N(lsetxattr), N(fsetxattr), N(getxattr), N(lgetxattr), N(fgetxattr), N(listxattr),
	[12] = N(llistxattr), N(flistxattr), N(removexattr), N(lremovexattr), N(fremovexattr),
	[17] = N(getcwd), N(lookup_dcookie), N(eventfd2), N(epoll_create1), N(epoll_ctl),
	[22] = N(epoll_pwait), N(dup), N(dup3), N(fcntl), N(inotify_init1), N(inotify_add_watch),
	[28] = N(inotify_rm_watch), N(ioctl), N(ioprio_set), N(ioprio_get), N(flock), N(mknodat),
	[34] = N(mkdirat), N(unlinkat), N(symlinkat), N(linkat), N(renameat), N(umount2), N(mount),
	[41] = N(pivot_root),
	[43] = N(statfs), N(fstatfs), N(truncate), N(ftruncate), N(fallocate), N(faccessat),
	[49] = N(chdir), N(fchdir), N(chroot), N(fchmod), N(fchmodat), N(fchownat), N(fchown),
	[56] = N(openat), N(close), N(vhangup), N(pipe2), N(quotactl), N(getdents64), N(lseek),
	[63] = N(read), N(write), N(readv), N(writev), N(pread64), N(pwrite64), N(preadv),
	[70] = N(pwritev), N(sendfile), N(pselect6), N(ppoll), N(signalfd4), N(vmsplice), N(splice),
	[77] = N(tee), N(readlinkat), N(newfstatat), N(fstat), N(sync), N(fsync), N(fdatasync),
	[84] = N(sync_file_range), N(timerfd_create), N(timerfd_settime), N(timerfd_gettime),
	[88] = N(utimensat), N(acct), N(capget), N(capset), N(personality), N(exit), N(exit_group),
	[95] = N(waitid), N(set_tid_address), N(unshare), N(futex), N(set_robust_list),
	[100] = N(get_robust_list), N(nanosleep), N(getitimer), N(setitimer), N(kexec_load),
	[105] = N(init_module), N(delete_module), N(timer_create), N(timer_gettime),
	[109] = N(timer_getoverrun), N(timer_settime), N(timer_delete), N(clock_settime),
	[113] = N(clock_gettime), N(clock_getres), N(clock_nanosleep), N(syslog), N(ptrace),
	[118] = N(sched_setparam), N(sched_setscheduler), N(sched_getscheduler), N(sched_getparam),
	[122] = N(sched_setaffinity), N(sched_getaffinity), N(sched_yield),
	[125] = N(sched_get_priority_max), N(sched_get_priority_min), N(sched_rr_get_interval),
	[128] = N(restart_syscall), N(kill), N(tkill), N(tgkill), N(sigaltstack), N(rt_sigsuspend),
	[134] = N(rt_sigaction), N(rt_sigprocmask), N(rt_sigpending), N(rt_sigtimedwait),
	[138] = N(rt_sigqueueinfo), N(rt_sigreturn), N(setpriority), N(getpriority), N(reboot),
	[143] = N(setregid), N(setgid), N(setreuid), N(setuid), N(setresuid), N(getresuid),
	[149] = N(setresgid), N(getresgid), N(setfsuid), N(setfsgid), N(times), N(setpgid),
	[155] = N(getpgid), N(getsid), N(setsid), N(getgroups), N(setgroups), N(uname),
	[161] = N(sethostname), N(setdomainname), N(getrlimit), N(setrlimit), N(getrusage),
	[166] = N(umask), N(prctl), N(getcpu), N(gettimeofday), N(settimeofday), N(adjtimex),
	[172] = N(getpid), N(getppid), N(getuid), N(geteuid), N(getgid), N(getegid), N(gettid),
	[179] = N(sysinfo), N(mq_open), N(mq_unlink), N(mq_timedsend), N(mq_timedreceive),
	[184] = N(mq_notify), N(mq_getsetattr), N(msgget), N(msgctl), N(msgrcv), N(msgsnd),
	[190] = N(semget), N(semctl), N(semtimedop), N(semop), N(shmget), N(shmctl), N(shmat),
	[197] = N(shmdt), N(socket), N(socketpair), N(bind), N(listen), N(accept), N(connect),
	[204] = N(getsockname), N(getpeername), N(sendto), N(recvfrom), N(setsockopt),
	[209] = N(getsockopt), N(shutdown), N(sendmsg), N(recvmsg), N(readahead), N(brk), N(munmap),
	[216] = N(mremap), N(add_key), N(request_key), N(keyctl), N(clone), N(execve), N(mmap),
	[223] = N(fadvise64), N(swapon), N(swapoff), N(mprotect), N(msync), N(mlock), N(munlock),
	[230] = N(mlockall), N(munlockall), N(mincore), N(madvise), N(remap_file_pages), N(mbind),
	[236] = N(get_mempolicy), N(set_mempolicy), N(migrate_pages), N(move_pages),
	[240] = N(rt_tgsigqueueinfo), N(perf_event_open), N(accept4), N(recvmmsg),
	[260] = N(wait4), N(prlimit64), N(fanotify_init), N(fanotify_mark), N(name_to_handle_at),
	[265] = N(open_by_handle_at), N(clock_adjtime), N(syncfs), N(setns), N(sendmmsg),
	[270] = N(process_vm_readv), N(process_vm_writev), N(kcmp), N(finit_module),
	[274] = N(sched_setattr), N(sched_getattr), N(renameat2), N(seccomp), N(getrandom),
	[279] = N(memfd_create), N(bpf), N(execveat), N(userfaultfd), N(membarrier), N(mlock2),
	[285] = N(copy_file_range), N(preadv2), N(pwritev2), N(pkey_mprotect), N(pkey_alloc),
	[290] = N(pkey_free), N(statx), N(io_pgetevents), N(rseq), N(kexec_file_load),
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
	[470] = N(listns), N(rseq_slice_yield), N(fchroot),
};

static const u16 compat_calls[] = {
	[0] = N(restart_syscall), N(exit), N(fork), N(read), N(write), N(open), N(close),
	[8] = N(creat), N(link), N(unlink), N(execve), N(chdir),
	[14] = N(mknod), N(chmod), N(lchown),
	[19] = N(lseek), N(getpid), N(mount),
	[23] = N(setuid), N(getuid),
	[26] = N(ptrace),
	[29] = N(pause),
	[33] = N(access), N(nice),
	[36] = N(sync), N(kill), N(rename), N(mkdir), N(rmdir), N(dup), N(pipe), N(times),
	[45] = N(brk), N(setgid), N(getgid),
	[49] = N(geteuid), N(getegid), N(acct), N(umount2),
	[54] = N(ioctl), N(fcntl),
	[57] = N(setpgid),
	[60] = N(umask), N(chroot), N(ustat), N(dup2), N(getppid), N(getpgrp), N(setsid),
	[67] = N(sigaction),
	[70] = N(setreuid), N(setregid), N(sigsuspend), N(sigpending), N(sethostname), N(setrlimit),
	[77] = N(getrusage), N(gettimeofday), N(settimeofday), N(getgroups), N(setgroups),
	[83] = N(symlink),
	[85] = N(readlink), N(uselib), N(swapon), N(reboot),
	[91] = N(munmap), N(truncate), N(ftruncate), N(fchmod), N(fchown), N(getpriority),
	[97] = N(setpriority),
	[99] = N(statfs), N(fstatfs),
	[103] = N(syslog), N(setitimer), N(getitimer), N(stat), N(lstat), N(fstat),
	[111] = N(vhangup),
	[114] = N(wait4), N(swapoff), N(sysinfo),
	[118] = N(fsync), N(sigreturn), N(clone), N(setdomainname), N(uname),
	[124] = N(adjtimex), N(mprotect), N(sigprocmask),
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
	[216] = N(setfsgid), N(getdents64), N(pivot_root), N(mincore), N(madvise), N(fcntl),
	[224] = N(gettid), N(readahead), N(setxattr), N(lsetxattr), N(fsetxattr), N(getxattr),
	[230] = N(lgetxattr), N(fgetxattr), N(listxattr), N(llistxattr), N(flistxattr),
	[235] = N(removexattr), N(lremovexattr), N(fremovexattr), N(tkill), N(sendfile), N(futex),
	[241] = N(sched_setaffinity), N(sched_getaffinity), N(io_setup), N(io_destroy),
	[245] = N(io_getevents), N(io_submit), N(io_cancel), N(exit_group), N(lookup_dcookie),
	[250] = N(epoll_create), N(epoll_ctl), N(epoll_wait), N(remap_file_pages),
	[256] = N(set_tid_address), N(timer_create), N(timer_settime), N(timer_gettime),
	[260] = N(timer_getoverrun), N(timer_delete), N(clock_settime), N(clock_gettime),
	[264] = N(clock_getres), N(clock_nanosleep), N(statfs64), N(fstatfs64), N(tgkill),
	[269] = N(utimes), N(fadvise64),
	[274] = N(mq_open), N(mq_unlink), N(mq_timedsend), N(mq_timedreceive), N(mq_notify),
	[279] = N(mq_getsetattr), N(waitid), N(socket), N(bind), N(connect), N(listen), N(accept),
	[286] = N(getsockname), N(getpeername), N(socketpair), N(send), N(sendto), N(recv),
	[292] = N(recvfrom), N(shutdown), N(setsockopt), N(getsockopt), N(sendmsg), N(recvmsg),
	[298] = N(semop), N(semget), N(semctl), N(msgsnd), N(msgrcv), N(msgget), N(msgctl),
	[305] = N(shmat), N(shmdt), N(shmget), N(shmctl), N(add_key), N(request_key), N(keyctl),
	[312] = N(semtimedop),
	[314] = N(ioprio_set), N(ioprio_get), N(inotify_init), N(inotify_add_watch),
	[318] = N(inotify_rm_watch), N(mbind), N(get_mempolicy), N(set_mempolicy), N(openat),
	[323] = N(mkdirat), N(mknodat), N(fchownat), N(futimesat), N(newfstatat), N(unlinkat),
	[329] = N(renameat), N(linkat), N(symlinkat), N(readlinkat), N(fchmodat), N(faccessat),
	[335] = N(pselect6), N(ppoll), N(unshare), N(set_robust_list), N(get_robust_list),
	[340] = N(splice), N(sync_file_range), N(tee), N(vmsplice), N(move_pages), N(getcpu),
	[346] = N(epoll_pwait), N(kexec_load), N(utimensat), N(signalfd), N(timerfd_create),
	[351] = N(eventfd), N(fallocate), N(timerfd_settime), N(timerfd_gettime), N(signalfd4),
	[356] = N(eventfd2), N(epoll_create1), N(dup3), N(pipe2), N(inotify_init1), N(preadv),
	[362] = N(pwritev), N(rt_tgsigqueueinfo), N(perf_event_open), N(recvmmsg), N(accept4),
	[367] = N(fanotify_init), N(fanotify_mark), N(prlimit64), N(name_to_handle_at),
	[371] = N(open_by_handle_at), N(clock_adjtime), N(syncfs), N(sendmmsg), N(setns),
	[376] = N(process_vm_readv), N(process_vm_writev), N(kcmp), N(finit_module),
	[380] = N(sched_setattr), N(sched_getattr), N(renameat2), N(seccomp), N(getrandom),
	[385] = N(memfd_create), N(bpf), N(execveat), N(userfaultfd), N(membarrier), N(mlock2),
	[391] = N(copy_file_range), N(preadv2), N(pwritev2), N(pkey_mprotect), N(pkey_alloc),
	[396] = N(pkey_free), N(statx), N(rseq), N(io_pgetevents), N(migrate_pages),
	[401] = N(kexec_file_load),
	[403] = N(clock_gettime), N(clock_settime), N(clock_adjtime), N(clock_getres),
	[407] = N(clock_nanosleep), N(timer_gettime), N(timer_settime), N(timerfd_gettime),
	[411] = N(timerfd_settime), N(utimensat), N(pselect6), N(ppoll),
	[416] = N(io_pgetevents), N(recvmmsg), N(mq_timedsend), N(mq_timedreceive), N(semtimedop),
	[421] = N(rt_sigtimedwait), N(futex), N(sched_rr_get_interval), N(pidfd_send_signal),
	[425] = N(io_uring_setup), N(io_uring_enter), N(io_uring_register), N(open_tree),
	[429] = N(move_mount), N(fsopen), N(fsconfig), N(fsmount), N(fspick), N(pidfd_open),
	[435] = N(clone3), N(close_range), N(openat2), N(pidfd_getfd), N(faccessat2),
	[440] = N(process_madvise), N(epoll_pwait2), N(mount_setattr), N(quotactl_fd),
	[444] = N(landlock_create_ruleset), N(landlock_add_rule), N(landlock_restrict_self),
	[448] = N(process_mrelease), N(futex_waitv), N(set_mempolicy_home_node), N(cachestat),
	[452] = N(fchmodat2), N(map_shadow_stack), N(futex_wake), N(futex_wait), N(futex_requeue),
	[457] = N(statmount), N(listmount), N(lsm_get_self_attr), N(lsm_set_self_attr),
	[461] = N(lsm_list_modules), N(mseal), N(setxattrat), N(getxattrat), N(listxattrat),
	[466] = N(removexattrat), N(open_tree_attr), N(file_getattr), N(file_setattr),
	[470] = N(listns), N(rseq_slice_yield), N(fchroot),
};
/* clang-format on */

static const u16 compat_layouts[ARRAY_SIZE(compat_calls)] = {
	[16] = ID16,					      /* lchown */
	[23] = ID16,					      /* setuid */
	[46] = ID16,					      /* setgid */
	[70] = ID16,					      /* setreuid */
	[71] = ID16,					      /* setregid */
	[95] = ID16,					      /* fchown */
	[120] = TLS_FIRST,				      /* clone */
	[138] = ID16,					      /* setfsuid */
	[139] = ID16,					      /* setfsgid */
	[164] = ID16,					      /* setresuid */
	[170] = ID16,					      /* setresgid */
	[180] = SKIP(3) | PAIR(3),			      /* pread64 */
	[181] = SKIP(3) | PAIR(3),			      /* pwrite64 */
	[182] = ID16,					      /* chown */
	[193] = SKIP(1) | PAIR(1),			      /* truncate64 */
	[194] = SKIP(1) | PAIR(1),			      /* ftruncate64 */
	[225] = SKIP(1) | PAIR(1),			      /* readahead */
	[249] = PAIR(0),				      /* lookup_dcookie */
	[270] = SKIP(1) | SECOND_IS_LAST | PAIR(1) | PAIR(2), /* arm_fadvise64_64 */
	[341] = SKIP(1) | SECOND_IS_LAST | PAIR(1) | PAIR(2), /* arm_sync_file_range */
	[352] = PAIR(2) | PAIR(3),			      /* fallocate */
	[361] = PAIR(3),				      /* preadv */
	[362] = PAIR(3),				      /* pwritev */
	[368] = PAIR(2),				      /* fanotify_mark */
	[403 ... 423] = TIME64, /* clock_gettime64 to sched_rr_get_interval_time64 */
};

#endif
