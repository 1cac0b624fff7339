/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that points name, held open for the run so that their inodes keep their meaning. */
#ifndef SPILE_KERNEL_PROVIDERS_FILES_H
#define SPILE_KERNEL_PROVIDERS_FILES_H

#include <linux/fs.h>

#include "../compat.h"
#include "../provider.h"
#include <spile/providers/file.h>

struct sp_file {
	struct sp_file *next;
	const char *path;
	struct file *file;
	struct inode *inode;	    /* beneath any overlay */
	struct timespec64 modified; /* that inode's time when it was opened */
	struct file *at_path;	    /* `file`, unless the target runs an earlier version */
	bool is_checked;
};

/*
 * Finds `path` in the list *files, or opens it as staprun sees it. With a fingerprint, it must be
 * the file that the script was built for. An ERR_PTR after reporting an error.
 */
struct sp_file *sp_file_open(struct sp_file **files, const char *path,
			     const struct sp_fingerprint *fingerprint);
/* Warns of those that have changed on disk since. */
void sp_files_report(const struct sp_file *files);
void sp_files_close(struct sp_file **files);

static inline bool sp_inode_is_rewritten(const struct inode *inode, const struct timespec64 *since)
{
	const struct timespec64 modified = sp_inode_mtime(inode);

	return !timespec64_equal(&modified, since);
}

static inline bool sp_file_is_rewritten(const struct sp_file *file)
{
	return sp_inode_is_rewritten(file->inode, &file->modified);
}

/* False unless all `size` bytes are there. Sleeps. */
static inline bool sp_read_file(struct file *file, void *to, loff_t offset, size_t size)
{
	return offset >= 0 && kernel_read(file, to, size, &offset) == size;
}

/* Whether `opened` is `file`. Any context. */
static inline bool sp_file_is(const struct sp_file *file, const struct file *opened)
{
	return file_inode(opened) == file->inode || file_inode(opened) == file_inode(file->file);
}

#endif
