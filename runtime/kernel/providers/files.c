// SPDX-License-Identifier: GPL-2.0-or-later
/* Opening the files that points name, and noticing when one is not what it was. */
#include <linux/dcache.h>
#include <linux/namei.h>
#include <linux/slab.h>

#include "files.h"
#include "replaced_files.h"
#include "../targets.h"

static bool has_fingerprint(struct file *file, const struct sp_fingerprint *fingerprint, u8 *page)
{
	loff_t position = fingerprint->offset;
	u64 hash = SP_FINGERPRINT_SEED;

	for (u64 left = fingerprint->size; left;) {
		ssize_t size = kernel_read(file, page, min_t(u64, left, PAGE_SIZE), &position);

		if (size <= 0)
			return false;
		hash = sp_fingerprint_add(hash, page, size);
		left -= size;
		cond_resched();
	}
	return hash == fingerprint->hash;
}

static int check(struct sp_file *file, const struct sp_fingerprint *fingerprint)
{
	u8 *page = kmalloc(PAGE_SIZE, GFP_KERNEL);

	if (!page) {
		sp_report_error("there is not enough memory to read %s", file->path);
		return -ENOMEM;
	}
	file->is_checked = has_fingerprint(file->file, fingerprint, page);
	kfree(page);
	if (file->is_checked)
		return 0;
	sp_report_error(
		"%s has changed since the script was built: its build ID or code differs; run stap again",
		file->path);
	return -ESTALE;
}

static struct file *open_regular(const char *path)
{
	/* O_NONBLOCK, as a FIFO may have taken the file's place. */
	struct file *file = filp_open(path, O_RDONLY | O_LARGEFILE | O_NONBLOCK | O_NOCTTY, 0);

	if (IS_ERR(file) || S_ISREG(file_inode(file)->i_mode))
		return file;
	filp_close(file, NULL);
	return ERR_PTR(-ENOEXEC);
}

/* The -x process is probed in the version that it runs, if the script fits that. */
static struct file *choose_version(const char *path, struct file *opened,
				   const struct sp_fingerprint *fingerprint)
{
	pid_t process;
	struct file *earlier = sp_find_replaced_file(opened, &process);
	u8 *page = earlier ? kmalloc(PAGE_SIZE, GFP_KERNEL) : NULL;
	const bool fits = page && sp_target_process() && process == pid_vnr(sp_target_process()) &&
			  (!fingerprint || has_fingerprint(earlier, fingerprint, page));

	kfree(page);
	if (fits)
		return earlier;
	if (earlier) {
		fput(earlier);
		sp_report_warning(
			"%s has been replaced, and process %d still runs the earlier file, which is not probed; run stap with -x %d to probe that",
			path, process, process);
	}
	return get_file(opened);
}

static struct sp_file *add(struct sp_file **files, const char *path,
			   const struct sp_fingerprint *fingerprint)
{
	struct sp_file *file = kzalloc(sizeof(*file), GFP_KERNEL);
	struct file *opened = file ? open_regular(path) : ERR_PTR(-ENOMEM);

	if (IS_ERR(opened)) {
		kfree(file);
		sp_report_error(
			"cannot open %s (%pe); the file must be where it was when the script was built",
			path, opened);
		return ERR_CAST(opened);
	}
	file->path = path;
	file->at_path = opened;
	file->file = choose_version(path, opened, fingerprint);
	file->inode = d_real_inode(file->file->f_path.dentry);
	file->modified = sp_inode_mtime(file->inode);
	file->next = *files;
	*files = file;
	return file;
}

struct sp_file *sp_file_open(struct sp_file **files, const char *path,
			     const struct sp_fingerprint *fingerprint)
{
	struct sp_file *file = *files;
	int error;

	while (file && strcmp(file->path, path) != 0)
		file = file->next;
	if (!file)
		file = add(files, path, fingerprint);
	if (IS_ERR(file) || !fingerprint || file->is_checked)
		return file;
	error = check(file, fingerprint);
	return error ? ERR_PTR(error) : file;
}

static bool is_replaced(const struct sp_file *file)
{
	struct path path;
	bool differs;

	if (kern_path(file->path, LOOKUP_FOLLOW, &path))
		return false;
	differs = d_real_inode(path.dentry) != d_real_inode(file->at_path->f_path.dentry);
	path_put(&path);
	return differs;
}

void sp_files_report(const struct sp_file *files)
{
	for (const struct sp_file *file = files; file; file = file->next)
		if ((file->is_checked && sp_file_is_rewritten(file)) || is_replaced(file))
			sp_report_warning(
				"%s changed during the run, and processes that loaded it after that were not probed; run stap again",
				file->path);
}

void sp_files_close(struct sp_file **files)
{
	while (*files) {
		struct sp_file *file = *files;

		*files = file->next;
		fput(file->file);
		filp_close(file->at_path, NULL);
		kfree(file);
	}
}
