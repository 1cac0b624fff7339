/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files that a process serves. Reading one waits for that process, which need never answer. */
#ifndef SPILE_KERNEL_FUSE_H
#define SPILE_KERNEL_FUSE_H

#include <linux/fs.h>
#include <linux/string.h>

/* By name, as virtiofs has FUSE's magic number too. */
static inline bool sp_is_fuse_file(const struct file *file)
{
	return file && str_has_prefix(file_inode(file)->i_sb->s_type->name, "fuse");
}

#endif
