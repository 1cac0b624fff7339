/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that points name, held open for the run so that their inodes keep their meaning. */
#ifndef SPILE_KERNEL_PROVIDERS_FILES_H
#define SPILE_KERNEL_PROVIDERS_FILES_H

#include <linux/fs.h>

#include "../provider.h"
#include <spile/providers/file.h>

struct sp_file {
	struct sp_file *next;
	const char *path;
	struct file *file;
	struct inode *inode; /* beneath any overlay */
	bool is_checked;
};

/*
 * Finds `path` in the list *files, or opens it as staprun sees it. With a fingerprint, it must be
 * the file that the script was built for. An ERR_PTR after reporting an error.
 */
struct sp_file *sp_file_open(struct sp_file **files, const char *path,
			     const struct sp_fingerprint *fingerprint);
void sp_files_close(struct sp_file **files);

/* Whether `opened` is `file`. Any context. */
static inline bool sp_file_is(const struct sp_file *file, const struct file *opened)
{
	return file_inode(opened) == file->inode || file_inode(opened) == file_inode(file->file);
}

#endif
