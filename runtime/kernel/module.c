// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The module and its control file. Loading only creates the file. The run lasts while
 * the file is open, so it ends when staprun does, however that happens.
 */
#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

#include "ring.h"
#include "session.h"

#define CLAIM_TIMEOUT (10 * HZ)

enum claim {
	UNCLAIMED,
	CLAIMED,
	SPENT,
};

static atomic_t claim = ATOMIC_INIT(UNCLAIMED);
static struct proc_dir_entry *control;
static u64 loaded_at;

/* Whether staprun was killed between loading the module and opening the file. */
static bool is_abandoned(void)
{
	return atomic_read(&claim) == UNCLAIMED && get_jiffies_64() - loaded_at > CLAIM_TIMEOUT;
}

static int control_open(struct inode *inode, struct file *file)
{
	if (!capable(CAP_SYS_MODULE))
		return -EPERM;
	if (atomic_read(&claim) == SPENT)
		return -ESTALE;
	if ((file->f_flags & O_ACCMODE) != O_RDWR)
		return is_abandoned() ? -ESTALE : -EBUSY;
	if (!try_module_get(THIS_MODULE))
		return -ESTALE;
	if (atomic_cmpxchg(&claim, UNCLAIMED, CLAIMED) != UNCLAIMED) {
		module_put(THIS_MODULE);
		return -EBUSY;
	}
	/* A stream has no position, so a write does not wait for a read that sleeps. */
	return stream_open(inode, file);
}

static int control_release(struct inode *inode, struct file *file)
{
	sp_session_close();
	atomic_set(&claim, SPENT);
	/* proc_remove() waits for this call to return, so the code outlasts the reference. */
	module_put(THIS_MODULE);
	return 0;
}

static ssize_t control_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	return sp_ring_read(to, size);
}

static ssize_t control_write(struct file *file, const char __user *from, size_t size,
			     loff_t *position)
{
	struct sp_record *command;
	int error = -EINVAL;

	if (size < sizeof(*command) || size > SP_RECORD_SPAN(SP_COMMAND_MAX))
		return -EINVAL;
	command = vmemdup_user(from, size);
	if (IS_ERR(command))
		return PTR_ERR(command);
	if (SP_RECORD_SPAN(command->size) == size)
		error = sp_session_command(command->type, command->payload, command->size);
	kvfree(command);
	return error < 0 ? error : size;
}

static const struct proc_ops control_operations = {
	.proc_open = control_open,
	.proc_read = control_read,
	.proc_write = control_write,
	.proc_release = control_release,
};

static int __init spile_init(void)
{
	char name[sizeof(SP_CONTROL_PREFIX) + MODULE_NAME_LEN];

	snprintf(name, sizeof(name), SP_CONTROL_PREFIX "%s", THIS_MODULE->name);
	loaded_at = get_jiffies_64();
	control = proc_create(name, 0600, NULL, &control_operations);
	return control ? 0 : -ENOMEM;
}

static void __exit spile_exit(void)
{
	proc_remove(control);
}

module_init(spile_init);
module_exit(spile_exit);
MODULE_DESCRIPTION("A tracing script compiled by Spile");
MODULE_LICENSE("GPL");
