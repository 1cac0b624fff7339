// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Objects are registered in atomic context, so all work on them that may sleep happens here, in
 * staprun's read(). Contents come from the mapped file itself: its path may name another by now.
 */
#include <linux/file.h>
#include <linux/fs_struct.h>
#include <linux/module.h>
#include <linux/pid_namespace.h>
#include <linux/proc_fs.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../fuse.h"
#include "object_dir.h"

#define READ_SIZE (64 * 1024)
#define DELETED_SUFFIX " (deleted)"

static struct proc_dir_entry *directory;

/* Guards these, and every object's `proc_entry`. */
static DEFINE_MUTEX(directory_mutex);
static struct sp_object_description *description;
static size_t description_left;

static pid_t innermost_pid(const struct pid *process)
{
	return process->numbers[process->level].nr;
}

/* FUSE denies even root access to a user's mount. That is overridden only for a -c or -x target. */
static bool may_read(const struct sp_object *object, struct file *file)
{
	return !sp_is_fuse_file(file) || object->is_from_target || !file_permission(file, MAY_READ);
}

/* The process's owner controls that path, so only a regular file is opened. */
static struct file *open_perf_map(const struct sp_object *object)
{
	char name[sizeof("perf-4294967295.map")];
	struct file *found, *file = ERR_PTR(-EINVAL);

	snprintf(name, sizeof(name), "perf-%d.map", innermost_pid(object->process));
	found = file_open_root(&object->file->f_path, name, O_PATH | O_NOFOLLOW, 0);
	if (IS_ERR(found))
		return found;
	/* O_NONBLOCK avoids waiting for the holder of a lease. */
	if (d_is_reg(found->f_path.dentry) && may_read(object, found))
		file = dentry_open(&found->f_path, O_RDONLY | O_LARGEFILE | O_NONBLOCK,
				   current_cred());
	fput(found);
	return file;
}

static loff_t size_of(const struct sp_object *object)
{
	return object->key.range.size ?: object->key.size;
}

static ssize_t read_file(const struct sp_object *object, void *to, size_t size, loff_t *position)
{
	loff_t in_file = object->key.range.start + *position;
	ssize_t result;

	if (!may_read(object, object->file))
		return -EACCES;
	result = kernel_read(object->file, to, size, &in_file);
	*position = in_file - object->key.range.start;
	return result;
}

static ssize_t read_object(const struct sp_object *object, void *to, size_t size, loff_t *position)
{
	loff_t end = object->key.kind == SP_OBJECT_GENERATED ? SP_PERF_MAP_LIMIT : size_of(object);
	struct file *perf_map;
	ssize_t result;

	/* Stop at a fixed size, since a file can keep growing while it is read. */
	if (*position >= end)
		return 0;
	size = min_t(loff_t, size, end - *position);
	if (object->key.kind == SP_OBJECT_FILE)
		return read_file(object, to, size, position);
	if (object->key.kind == SP_OBJECT_VDSO)
		return memory_read_from_buffer(to, size, position,
					       (const void *)(unsigned long)object->key.number,
					       object->key.size);
	perf_map = open_perf_map(object);
	if (IS_ERR(perf_map))
		return PTR_ERR(perf_map);
	result = kernel_read(perf_map, to, size, position);
	fput(perf_map);
	return result;
}

static ssize_t read_contents(struct file *file, char __user *to, size_t size, loff_t *position)
{
	void *bounce = kvmalloc(READ_SIZE, GFP_KERNEL);
	ssize_t result;

	if (!bounce)
		return -ENOMEM;
	result = read_object(pde_data(file_inode(file)), bounce, min_t(size_t, size, READ_SIZE),
			     position);
	if (result > 0 && copy_to_user(to, bounce, result))
		result = -EFAULT;
	kvfree(bounce);
	return result;
}

static const struct proc_ops contents_operations = {
	.proc_read = read_contents,
	.proc_lseek = default_llseek,
};

static bool get_root(struct pid *process, struct path *root)
{
	struct task_struct *task = get_pid_task(process, PIDTYPE_PID);
	bool found;

	if (!task)
		return false;
	task_lock(task);
	found = task->fs;
	if (found)
		get_fs_root(task->fs, root);
	task_unlock(task);
	put_task_struct(task);
	return found;
}

/* Kept open, so that the perf map can be read after the process and its mounts are gone. */
static struct file *open_tmp_directory(struct pid *process)
{
	const int flags = O_PATH | O_DIRECTORY;
	struct file *file = NULL;
	struct path root;

	if (get_root(process, &root)) {
		file = file_open_root(&root, "tmp", flags, 0);
		path_put(&root);
	} else if (ns_of_pid(process) == task_active_pid_ns(current)) {
		file = filp_open("/tmp", flags, 0);
	}
	return IS_ERR(file) ? NULL : file;
}

static void describe_path(struct file *file, char *path, size_t size)
{
	const struct path *shown = sp_file_user_path(file);
	const char *text = d_path(shown, path, size);
	size_t length, suffix = strlen(DELETED_SUFFIX);

	if (IS_ERR(text))
		return;
	length = strlen(text);
	if (d_unlinked(shown->dentry) && length > suffix &&
	    !strcmp(text + length - suffix, DELETED_SUFFIX))
		length -= suffix;
	memmove(path, text, length);
	memset(path + length, 0, size - length);
}

static void describe(struct sp_object *object)
{
	char name[sizeof("4294967295")];
	loff_t position = 0;

	WRITE_ONCE(object->is_described, true);
	memset(description, 0, sizeof(*description));
	description->number = object->number;
	description->kind = object->key.kind;
	description->pid = pid_vnr(object->process);
	description->size = size_of(object);
	description->modified_seconds = object->key.modified.tv_sec;
	description->modified_nanoseconds = object->key.modified.tv_nsec;
	strscpy(description->path, object->name, sizeof(description->path));
	if (object->key.kind == SP_OBJECT_GENERATED) {
		object->file = open_tmp_directory(object->process);
		if (!object->file)
			return;
		snprintf(description->path, sizeof(description->path), "/tmp/perf-%d.map",
			 innermost_pid(object->process));
	} else {
		if (object->file) {
			describe_path(object->file, description->path, sizeof(description->path));
			description->owner = from_kuid_munged(current_user_ns(),
							      file_inode(object->file)->i_uid);
		}
		description->head_size = max_t(
			ssize_t, 0,
			read_object(object, description->head, SP_OBJECT_HEAD_SIZE, &position));
	}
	/* Pairs with sp_object_path(). */
	smp_store_release(&object->path, kstrdup(description->path, GFP_KERNEL));
	snprintf(name, sizeof(name), "%u", object->number);
	object->proc_entry = proc_create_data(name, 0400, directory, &contents_operations, object);
}

static ssize_t read_description(char __user *to, size_t size)
{
	if (!description_left) {
		struct sp_object *object = sp_objects_next_new();

		if (!object)
			return 0;
		describe(object);
		description_left = sizeof(*description);
	}
	size = min(size, description_left);
	if (copy_to_user(to, (char *)(description + 1) - description_left, size))
		return -EFAULT;
	description_left -= size;
	return size;
}

static ssize_t read_new_objects(struct file *file, char __user *to, size_t size, loff_t *position)
{
	ssize_t result;

	sp_objects_reserve();
	if (!sp_task_is_staprun(current))
		return -EBUSY;
	if (mutex_lock_killable(&directory_mutex))
		return -EINTR;
	result = read_description(to, size);
	mutex_unlock(&directory_mutex);
	return result;
}

static const struct proc_ops new_objects_operations = {
	.proc_read = read_new_objects,
	.proc_lseek = noop_llseek,
};

void sp_object_dir_remove(struct sp_object *object)
{
	mutex_lock(&directory_mutex);
	/* This waits for readers, which take no lock. */
	proc_remove(object->proc_entry);
	object->proc_entry = NULL;
	if (object->file)
		fput(object->file);
	object->file = NULL;
	mutex_unlock(&directory_mutex);
}

int sp_object_dir_open(void)
{
	char name[sizeof(SP_OBJECT_DIR) + MODULE_NAME_LEN];

	snprintf(name, sizeof(name), "%s%s", kbasename(SP_OBJECT_DIR), THIS_MODULE->name);
	description = kvmalloc(sizeof(*description), GFP_KERNEL);
	directory = description ? proc_mkdir_mode(name, 0500, NULL) : NULL;
	if (directory && proc_create(SP_NEW_OBJECTS_FILE, 0400, directory, &new_objects_operations))
		return 0;
	sp_object_dir_close();
	return -ENOMEM;
}

void sp_object_dir_close(void)
{
	proc_remove(directory);
	directory = NULL;
	kvfree(description);
	description = NULL;
}
