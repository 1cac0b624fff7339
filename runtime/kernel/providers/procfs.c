// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on files in /proc. A read's handlers run when it starts at the beginning. */
#include <linux/mutex.h>
#include <linux/uaccess.h>

#include "arming.h"
#include "procfs_dir.h"
#include "../memory.h"
#include <spile/providers/procfs.h>

/* A file or a folder: the first `length` bytes of a point's path. */
struct path_node {
	struct path_node *next;
	const char *path;
	size_t length;
	struct proc_dir_entry *entry;
};

/* $value. */
struct value {
	u32 length, capacity;
	char bytes[];
};

static const struct sp_procfs_point *points;
static u32 point_count;
static struct proc_dir_entry *folder;
static struct path_node *nodes;
static DEFINE_MUTEX(reading_lock);

#define for_each_point_of(point, file_path)                                                        \
	for (const struct sp_procfs_point *point = points; point < points + point_count; point++)  \
		if (!strcmp(point->path, file_path))

static struct value *value_of(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	if (event->owner == &sp_procfs_provider)
		return event->data;
	sp_fail(c, "only a procfs probe has a $value");
	return NULL;
}

sp_string sp_procfs_value(struct sp_context *c)
{
	const struct value *value = value_of(c);
	u32 length = value ? min(value->length, c->string_capacity) : 0;
	char *copy = length ? sp_scratch(c, length) : NULL;

	return copy ? SP_BYTES(memcpy(copy, value->bytes, length), length) : SP_EMPTY;
}

void sp_procfs_append(struct sp_context *c, sp_string text)
{
	struct value *value = value_of(c);
	u32 length = value ? min(text.length, value->capacity - value->length) : 0;

	if (value && length < text.length)
		sp_fail(c, "a procfs $value is too long for its %u bytes; raise .maxsize(N)",
			value->capacity);
	if (!length)
		return;
	memcpy(value->bytes + value->length, text.bytes, length);
	value->length += length;
}

void sp_procfs_set(struct sp_context *c, sp_string text)
{
	struct value *value = value_of(c);

	if (!value)
		return;
	value->length = 0;
	sp_procfs_append(c, text);
}

static struct value *new_value(u32 capacity)
{
	struct value *value = sp_allocate_gently(struct_size(value, bytes, capacity));

	if (value)
		*value = (struct value){ .capacity = capacity };
	return value;
}

static void fire(const char *path, bool is_write, struct value *value)
{
	struct sp_event event = { .owner = &sp_procfs_provider, .data = value };

	for_each_point_of(point, path) if (point->is_write == is_write)
		sp_fire_sleepable(&point->probe, &event);
}

static struct value *produce(const char *path)
{
	struct value *value;
	u32 size = 1;

	for_each_point_of(point, path) size =
		max(size, point->size ?: sp_script.limits.string_size);
	value = new_value(size - 1);
	if (value)
		fire(path, false, value);
	return value;
}

static ssize_t on_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct value *value, *stale = NULL;
	ssize_t result = -ENOMEM;

	if (mutex_lock_interruptible(&reading_lock))
		return -ERESTARTSYS;
	if (!file->private_data || !*position) {
		stale = file->private_data;
		file->private_data = produce(pde_data(file_inode(file)));
	}
	value = file->private_data;
	if (value)
		result = simple_read_from_buffer(to, size, position, value->bytes, value->length);
	mutex_unlock(&reading_lock);
	kvfree(stale);
	return result;
}

/* What does not fit a string is left for the writer's next call. */
static ssize_t on_write(struct file *file, const char __user *from, size_t size, loff_t *position)
{
	struct value *value = new_value(min_t(size_t, size, sp_script.limits.string_size - 1));
	ssize_t result = -EFAULT;

	if (!value)
		return -ENOMEM;
	if (!copy_from_user(value->bytes, from, value->capacity)) {
		value->length = strnlen(value->bytes, value->capacity);
		fire(pde_data(file_inode(file)), true, value);
		result = value->capacity;
	}
	kvfree(value);
	return result;
}

/* Root may open a file whatever its mode says. */
static int on_open(struct inode *inode, struct file *file)
{
	fmode_t unserved = file->f_mode & (FMODE_READ | FMODE_WRITE);

	for_each_point_of(point, pde_data(inode)) unserved &=
		~(point->is_write ? FMODE_WRITE : FMODE_READ);
	return unserved ? -EACCES : 0;
}

static int on_release(struct inode *inode, struct file *file)
{
	kvfree(file->private_data);
	return 0;
}

static const struct proc_ops operations = {
	.proc_open = on_open,
	.proc_read = on_read,
	.proc_write = on_write,
	.proc_lseek = default_llseek,
	.proc_release = on_release,
};

static struct proc_dir_entry *create_entry(const char *path, size_t length)
{
	struct proc_dir_entry *entry;
	umode_t mode = 0;
	char *name;

	if (!path[length]) {
		for_each_point_of(point, path) mode |= point->mode;
		/* The kernel would read a mode of 0 as 0444. */
		return proc_create_data(path, mode ?: 0400, folder, &operations, (void *)path);
	}
	name = kstrndup(path, length, GFP_KERNEL);
	entry = name ? proc_mkdir(name, folder) : NULL;
	kfree(name);
	return entry;
}

/* Returns why it cannot, or NULL. */
static const char *add_node(const char *path, size_t length)
{
	struct path_node *node;

	for (node = nodes; node; node = node->next)
		if (node->length == length && !memcmp(node->path, path, length))
			return node->path[length] == path[length]
				       ? NULL
				       : "one name is used for both a file and a folder";
	node = kmalloc(sizeof(*node), GFP_KERNEL);
	if (node) {
		*node = (struct path_node){ nodes, path, length, create_entry(path, length) };
		nodes = node;
	}
	return node && node->entry ? NULL : "there is not enough memory";
}

static void disarm(const struct sp_probe_group *group)
{
	/* This waits for the files' readers, and so must not be left to the folder, with its lock.
	 */
	while (nodes) {
		struct path_node *next = nodes->next;

		proc_remove(nodes->entry);
		kfree(nodes);
		nodes = next;
	}
	sp_procfs_dir_remove(folder);
}

static int arm(const struct sp_probe_group *group)
{
	points = group->points;
	point_count = group->count;
	folder = sp_procfs_dir_create();
	if (!folder)
		return -ENOENT;
	for (const struct sp_procfs_point *point = points; point < points + point_count; point++) {
		const char *path = point->path, *end = path, *reason;

		do {
			end = strchrnul(end + 1, '/');
			reason = add_node(path, end - path);
		} while (*end && !reason);
		if (reason) {
			sp_report_error("cannot create the file of %s: %s", point->probe.point,
					reason);
			disarm(group);
			return -EEXIST;
		}
	}
	return 0;
}

const struct sp_provider sp_procfs_provider = {
	.fires = SP_FIRES_SLEEPABLE,
	.arm = arm,
	.disarm = disarm,
};
