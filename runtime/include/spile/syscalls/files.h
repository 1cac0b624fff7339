/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of table.h for files and file systems. */
CALL(_llseek, ARG(INT, fd), ARG(ADDRESS, offset_high), ARG(ADDRESS, offset_low),
     ARG(POINTER, loff_t *result), ARG(WHENCE, whence))
CALL(access, ARG(STRING, filename, pathname), ARG(ACCESS, mode))
CALL(bdflush, ARG(INT, func), ARG(LONG, data, data, data_str))
CALL(cachestat, ARG(INT, fd), ARG(POINTER, struct cachestat_range *cstat_range),
     ARG(POINTER, struct cachestat *cstat), ARG(FLAGS, flags))
CALL(chdir, ARG(STRING, filename, path))
CALL(chmod, ARG(STRING, filename, path), ARG(OCTAL, mode))
CALL(chown, ARG(STRING, filename, path), ARG(ID, user, owner), ARG(ID, group))
CALL(chroot, ARG(STRING, filename, path))
CALL(close, ARG(INT, fd))
CALL(close_range, ARG(INT, fd), ARG(UINT, max_fd), ARG(FLAGS, flags))
CALL(copy_file_range, ARG(INT, fd_in), ARG(POINTER, loff_t *off_in, off_in), ARG(INT, fd_out),
     ARG(POINTER, loff_t *off_out, off_out), ARG(ULONG, len), ARG(FLAGS, flags))
CALL(creat, ARG(STRING, pathname), ARG(OCTAL, mode))
CALL(dup, ARG(INT, fildes, oldfd))
CALL(dup2, ARG(INT, oldfd), ARG(INT, newfd))
CALL(dup3, ARG(INT, oldfd), ARG(INT, newfd), ARG(FD_FLAGS, flags))
CALL(faccessat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, pathname),
     ARG(ACCESS, mode))
CALL(faccessat2, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, pathname),
     ARG(ACCESS, mode), ARG(ACCESS_FLAGS, flags))
CALL(fadvise64, ARG(INT, fd), ARG(LONG, offset), ARG(LONG, len), ARG(FILE_ADVICE, advice))
CALL(fallocate, ARG(INT, fd), ARG(FALLOCATE_MODE, mode), ARG(OFFSET, offset), ARG(ULONG, len))
CALL(fanotify_init, ARG(FANOTIFY_FLAGS, flags), ARG(OPEN_FLAGS, event_f_flags))
CALL(fanotify_mark, ARG(INT, fanotify_fd), ARG(FANOTIFY_MARK, flags),
     ARG(FANOTIFY_MASK, mask, mask, mask_str), ARG(DIRECTORY, dfd, dirfd, dirfd_str),
     ARG(STRING, pathname))
CALL(fchdir, ARG(INT, fd))
CALL(fchmod, ARG(INT, fd, fildes), ARG(OCTAL, mode))
CALL(fchmodat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, pathname),
     ARG(OCTAL, mode))
CALL(fchmodat2, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(OCTAL, mode), ARG(AT_FLAGS, flags))
CALL(fchown, ARG(INT, fd), ARG(ID, user, owner), ARG(ID, group))
CALL(fchownat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, pathname),
     ARG(INT, user, owner), ARG(INT, group), ARG(AT_FLAGS, flag, flags, flags_str))
CALL(fchroot, ARG(INT, fd), ARG(FLAGS, flags))
CALL(fcntl, ARG(INT, fd), ARG(FCNTL_COMMAND, cmd), ARG(ADDRESS, arg))
CALL(fdatasync, ARG(INT, fd))
CALL(fgetxattr, ARG(INT, fd, filedes), ARG(STRING, name), ARG(POINTER, value), ARG(ULONG, size))
CALL(file_getattr, ARG(DIRECTORY, dfd),
     ARG(STRING, filename, filename, filename_uaddr, filename_str),
     ARG(POINTER, ufattr, ufattr, ufattr_uaddr), ARG(ULONG, usize), ARG(AT_FLAGS, at_flags))
CALL(file_setattr, ARG(DIRECTORY, dfd),
     ARG(STRING, filename, filename, filename_uaddr, filename_str),
     ARG(POINTER, ufattr, ufattr, ufattr_uaddr), ARG(ULONG, usize), ARG(AT_FLAGS, at_flags))
CALL(flistxattr, ARG(INT, fd, filedes), ARG(POINTER, char *list), ARG(ULONG, size))
CALL(flock, ARG(INT, fd), ARG(LOCK_OPERATION, cmd, operation))
CALL(fremovexattr, ARG(INT, fd, filedes), ARG(STRING, name))
CALL(fsconfig, ARG(INT, fd), ARG(UINT, cmd), ARG(STRING, _key), ARG(POINTER, _value), ARG(INT, aux))
CALL(fsetxattr, ARG(INT, fd, filedes), ARG(STRING, name), ARG(BINARY, value), ARG(ULONG, size),
     ARG(XATTR_FLAGS, flags))
CALL(fsmount, ARG(INT, fs_fd), ARG(FLAGS, flags), ARG(FLAGS, attr_flags))
CALL(fsopen, ARG(STRING, _fs_name), ARG(FLAGS, flags))
CALL(fspick, ARG(DIRECTORY, dfd), ARG(STRING, path), ARG(FLAGS, flags))
CALL(fstat, ARG(INT, fd, filedes), ARG(POINTER, struct stat *statbuf, buf_uaddr))
CALL(fstatfs, ARG(INT, fd), ARG(POINTER, struct statfs *buf))
CALL(fstatfs64, ARG(INT, fd), ARG(ULONG, sz), ARG(POINTER, buf))
CALL(fsync, ARG(INT, fd))
CALL(ftruncate, ARG(INT, fd), ARG(LONG, length))
CALL(futimesat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename),
     ARG(TIMEVALS, utimes, tvp_uaddr, tvp_str))
CALL(getcwd, ARG(POINTER, char *buf), ARG(SIZE, size))
CALL(getdents, ARG(INT, fd), ARG(POINTER, struct linux_dirent *dirent, dirp_uaddr),
     ARG(UINT, count))
CALL(getdents64, ARG(INT, fd), ARG(POINTER, struct linux_dirent64 *dirent, dirp_uaddr),
     ARG(UINT, count))
CALL(getxattr, ARG(STRING, pathname, path), ARG(STRING, name), ARG(POINTER, value),
     ARG(ULONG, size))
CALL(getxattrat, ARG(DIRECTORY, dfd), ARG(STRING, pathname), ARG(AT_FLAGS, at_flags),
     ARG(STRING, name), ARG(POINTER, uargs), ARG(ULONG, usize))
CALL(inotify_add_watch, ARG(INT, fd), ARG(STRING, pathname, path, path_uaddr),
     ARG(INOTIFY_MASK, mask))
CALL(inotify_init)
CALL(inotify_init1, ARG(INOTIFY_FLAGS, flags))
CALL(inotify_rm_watch, ARG(INT, fd), ARG(INT, wd))
CALL(ioctl, ARG(INT, fd), ARG(INT, cmd, request), ARG(ADDRESS, arg, argp))
CALL(lchown, ARG(STRING, filename, path), ARG(ID, user, owner), ARG(ID, group))
CALL(lgetxattr, ARG(STRING, pathname, path), ARG(STRING, name), ARG(POINTER, value),
     ARG(ULONG, size))
CALL(link, ARG(STRING, oldname, oldpath), ARG(STRING, newname, newpath))
CALL(linkat, ARG(DIRECTORY, olddfd, olddirfd, olddirfd_str), ARG(STRING, oldname, oldpath),
     ARG(DIRECTORY, newdfd, newdirfd, newdirfd_str), ARG(STRING, newname, newpath),
     ARG(AT_FLAGS, flags))
CALL(listmount, ARG(POINTER, struct mnt_id_req *req), ARG(POINTER, u64 *mnt_ids),
     ARG(ULONG, nr_mnt_ids), ARG(FLAGS, flags))
CALL(listxattr, ARG(STRING, pathname, path_uaddr, path), ARG(POINTER, char *list), ARG(ULONG, size))
CALL(listxattrat, ARG(DIRECTORY, dfd), ARG(STRING, pathname), ARG(AT_FLAGS, at_flags),
     ARG(POINTER, char *list), ARG(ULONG, size))
CALL(llistxattr, ARG(STRING, pathname, path_uaddr, path), ARG(POINTER, char *list),
     ARG(ULONG, size))
CALL(lookup_dcookie, ARG(ADDRESS, cookie64, cookie), ARG(POINTER, char *buf, buffer_uaddr),
     ARG(ADDRESS, len))
CALL(lremovexattr, ARG(STRING, pathname, path_uaddr, path), ARG(STRING, name))
CALL(lseek, ARG(INT, fd, fildes), ARG(LONG, offset), ARG(WHENCE, whence))
CALL(lsetxattr, ARG(STRING, pathname, path_uaddr, path), ARG(STRING, name), ARG(BINARY, value),
     ARG(ULONG, size), ARG(XATTR_FLAGS, flags))
CALL(lstat, ARG(STRING, filename, path), ARG(POINTER, struct stat *statbuf, buf_uaddr))
CALL(mkdir, ARG(STRING, pathname), ARG(OCTAL, mode))
CALL(mkdirat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, pathname), ARG(OCTAL, mode))
CALL(mknod, ARG(STRING, filename, pathname), ARG(FILE_MODE, mode), ARG(UINT, dev))
CALL(mknodat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, pathname),
     ARG(FILE_MODE, mode), ARG(UINT, dev))
CALL(mount, ARG(STRING, dev_name, source), ARG(STRING, dir_name, target),
     ARG(STRING, type, filesystemtype), ARG(MOUNT_FLAGS, flags, mountflags, mountflags_str),
     ARG(STRING, data))
CALL(mount_setattr, ARG(DIRECTORY, dfd), ARG(STRING, path), ARG(FLAGS, flags),
     ARG(POINTER, struct mount_attr *uattr), ARG(ULONG, usize))
CALL(move_mount, ARG(DIRECTORY, from_dfd), ARG(STRING, from_pathname), ARG(DIRECTORY, to_dfd),
     ARG(STRING, to_pathname), ARG(FLAGS, flags))
CALL(name_to_handle_at, ARG(DIRECTORY, dfd), ARG(STRING, name, pathname),
     ARG(POINTER, struct file_handle *handle), ARG(POINTER, mnt_id),
     ARG(AT_FLAGS, flag, flags, flags_str))
CALL(newfstatat, ARG(DIRECTORY, dfd, dirfd, dirfd_str), ARG(STRING, filename, path),
     ARG(POINTER, struct stat *statbuf, buf_uaddr), ARG(AT_FLAGS, flag, flags, flags_str))
CALL(open, ARG(STRING, filename), ARG(OPEN_FLAGS, flags), ARG(OCTAL, mode))
CALL(open_by_handle_at, ARG(DIRECTORY, mountdirfd, mount_dfd, mount_dfd_str),
     ARG(POINTER, struct file_handle *handle), ARG(OPEN_FLAGS, flags))
CALL(open_tree, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(FLAGS, flags))
CALL(open_tree_attr, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(FLAGS, flags),
     ARG(POINTER, uattr), ARG(ULONG, usize))
CALL(openat, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(OPEN_FLAGS, flags), ARG(OCTAL, mode))
CALL(openat2, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(POINTER, struct open_how *how),
     ARG(ULONG, usize))
CALL(pivot_root, ARG(STRING, new_root, new_root_str), ARG(STRING, put_old, old_root_str))
CALL(pread64, ARG(INT, fd), ARG(POINTER, char *buf), ARG(ULONG, count), ARG(LONG, pos, offset))
CALL(preadv, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count),
     ARG(OFFSET, pos_l, offset), ARG(UNUSED, pos_h, none))
CALL(preadv2, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count),
     ARG(OFFSET, pos_l, offset), ARG(UNUSED, pos_h, none), ARG(RWF_FLAGS, flags))
CALL(pwrite64, ARG(INT, fd), ARG(BUFFER, buf), ARG(ULONG, count), ARG(LONG, pos, offset))
CALL(pwritev, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count),
     ARG(OFFSET, pos_l, offset), ARG(UNUSED, pos_h, none))
CALL(pwritev2, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count),
     ARG(OFFSET, pos_l, offset), ARG(UNUSED, pos_h, none), ARG(RWF_FLAGS, flags))
CALL(quotactl, ARG(QUOTA_COMMAND, cmd, cmd, cmd_str), ARG(STRING, special, special, special_str),
     ARG(INT, id), ARG(POINTER, addr))
CALL(quotactl_fd, ARG(INT, fd), ARG(UINT, cmd), ARG(UINT, id), ARG(POINTER, addr))
CALL(read, ARG(INT, fd), ARG(POINTER, char *buf), ARG(ULONG, count))
CALL(readahead, ARG(INT, fd), ARG(LONG, offset), ARG(ULONG, count))
CALL(readdir, ARG(UINT, fd), ARG(POINTER, dirent, dirent), ARG(UINT, count))
CALL(readlink, ARG(STRING, path), ARG(POINTER, char *buf), ARG(INT, bufsiz))
CALL(readlinkat, ARG(DIRECTORY, dfd), ARG(STRING, pathname, path), ARG(POINTER, char *buf),
     ARG(INT, bufsiz))
CALL(readv, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count))
CALL(removexattr, ARG(STRING, pathname, path), ARG(STRING, name))
CALL(removexattrat, ARG(DIRECTORY, dfd), ARG(STRING, pathname), ARG(AT_FLAGS, at_flags),
     ARG(STRING, name))
CALL(rename, ARG(STRING, oldname, oldpath), ARG(STRING, newname, newpath))
CALL(renameat, ARG(DIRECTORY, olddfd), ARG(STRING, oldname, oldname, oldname_str),
     ARG(DIRECTORY, newdfd), ARG(STRING, newname, newname, newname_str))
CALL(renameat2, ARG(DIRECTORY, olddfd), ARG(STRING, oldname, oldname, oldname_str),
     ARG(DIRECTORY, newdfd), ARG(STRING, newname, newname, newname_str), ARG(RENAME_FLAGS, flags))
CALL(rmdir, ARG(STRING, pathname))
CALL(sendfile, ARG(INT, out_fd), ARG(INT, in_fd), ARG(POINTER, loff_t *offset), ARG(ULONG, count))
CALL(setxattr, ARG(STRING, pathname, path_uaddr, path), ARG(STRING, name), ARG(BINARY, value),
     ARG(ULONG, size), ARG(XATTR_FLAGS, flags))
CALL(setxattrat, ARG(DIRECTORY, dfd), ARG(STRING, pathname), ARG(AT_FLAGS, at_flags),
     ARG(STRING, name), ARG(POINTER, uargs), ARG(ULONG, usize))
CALL(splice, ARG(INT, fd_in), ARG(POINTER, loff_t *off_in, off_in), ARG(INT, fd_out),
     ARG(POINTER, loff_t *off_out, off_out), ARG(ULONG, len), ARG(SPLICE_FLAGS, flags))
CALL(stat, ARG(STRING, filename), ARG(POINTER, struct stat *statbuf, buf_uaddr))
CALL(statfs, ARG(STRING, pathname, path), ARG(POINTER, struct statfs *buf))
CALL(statfs64, ARG(STRING, pathname, path), ARG(ULONG, sz), ARG(POINTER, buf))
CALL(statmount, ARG(POINTER, struct mnt_id_req *req), ARG(POINTER, struct statmount *buf),
     ARG(ULONG, bufsize), ARG(FLAGS, flags))
CALL(statx, ARG(DIRECTORY, dfd), ARG(STRING, filename), ARG(AT_FLAGS, flags), ARG(UNNAMED, mask),
     ARG(POINTER, struct statx *buffer, buf_uaddr))
CALL(swapoff, ARG(STRING, specialfile, path_uaddr, path))
CALL(swapon, ARG(STRING, specialfile, path_uaddr, path),
     ARG(SWAP_FLAGS, swap_flags, swapflags, swapflags_str))
CALL(symlink, ARG(STRING, oldname, oldpath), ARG(STRING, newname, newpath))
CALL(symlinkat, ARG(STRING, oldname, oldname, oldname_str), ARG(DIRECTORY, newdfd),
     ARG(STRING, newname, newname, newname_str))
CALL(sync)
CALL(sync_file_range, ARG(INT, fd), ARG(LONG, offset), ARG(LONG, nbytes),
     ARG(SYNC_RANGE_FLAGS, flags))
CALL(syncfs, ARG(INT, fd))
CALL(sysfs, ARG(INT, option), ARG(ADDRESS, arg1), ARG(ADDRESS, arg2))
CALL(tee, ARG(INT, fdin), ARG(INT, fdout), ARG(ULONG, len), ARG(FLAGS, flags))
CALL(truncate, ARG(STRING, path), ARG(LONG, length))
CALL_GIVING(OCTAL, umask, ARG(OCTAL, mask))
CALL(umount2, ARG(STRING, name, target), ARG(UNMOUNT_FLAGS, flags))
CALL(unlink, ARG(STRING, pathname))
CALL(unlinkat, ARG(DIRECTORY, dfd), ARG(STRING, pathname, pathname, pathname_str),
     ARG(AT_FLAGS, flag))
CALL(ustat, ARG(UINT, dev), ARG(POINTER, struct ustat *ubuf))
CALL(utime, ARG(STRING, filename), ARG(FILE_TIMES, struct utimbuf *times, buf_uaddr))
CALL(utimensat, ARG(DIRECTORY, dfd), ARG(STRING, filename),
     ARG(TIMESPECS, utimes, tsp_uaddr, tsp_str), ARG(AT_FLAGS, flags))
CALL(utimes, ARG(STRING, filename), ARG(TIMEVALS, utimes, tvp_uaddr, tvp_uaddr_str))
CALL(vmsplice, ARG(INT, fd), ARG(POINTER, struct iovec *uiov, iov), ARG(ULONG, nr_segs),
     ARG(SPLICE_FLAGS, flags))
CALL(write, ARG(INT, fd), ARG(BUFFER, buf), ARG(ULONG, count))
CALL(writev, ARG(INT, fd), ARG(POINTER, struct iovec *vec, vector_uaddr), ARG(INT, vlen, count))
