// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The first script to need /proc/systemtap creates it and the last one removes it. Scripts share
 * no memory, so they serialise on a kernel lock that is otherwise nearly idle: the
 * one for the kernel's own module parameters.
 */
#include <linux/module.h>
#include <linux/moduleparam.h>
#include <linux/namei.h>

#include "procfs_dir.h"

#include "../provider.h"

#define SHARED "systemtap"
#define LINKS_WHEN_EMPTY 2

/* Looked up once: when staprun has been killed, its task can no longer follow a path. */
static struct path shared;

static int open_shared(void)
{
	int error = kern_path("/proc/" SHARED, LOOKUP_DIRECTORY, &shared);
	struct path own;

	/* Unless the kernel's /proc is there to look in, the folder may exist unseen. */
	if (error != -ENOENT || kern_path("/proc/self", 0, &own))
		return error;
	path_put(&own);
	if (!proc_mkdir(SHARED, NULL))
		return -ENOMEM;
	error = kern_path("/proc/" SHARED, LOOKUP_DIRECTORY, &shared);
	if (error)
		remove_proc_entry(SHARED, NULL);
	return error;
}

static void close_shared(void)
{
	struct kstat status;

	if (!vfs_getattr(&shared, &status, STATX_NLINK, AT_STATX_SYNC_AS_STAT) &&
	    status.nlink == LINKS_WHEN_EMPTY)
		remove_proc_entry(SHARED, NULL);
	path_put(&shared);
}

struct proc_dir_entry *sp_procfs_dir_create(void)
{
	char name[sizeof(SHARED) + MODULE_NAME_LEN];
	struct proc_dir_entry *folder = NULL;

	snprintf(name, sizeof(name), SHARED "/%s", THIS_MODULE->name);
	kernel_param_lock(NULL);
	if (!open_shared()) {
		folder = proc_mkdir(name, NULL);
		if (!folder)
			close_shared();
	}
	kernel_param_unlock(NULL);
	if (!folder)
		sp_report_error("cannot create /proc/%s; check that /proc is mounted", name);
	return folder;
}

void sp_procfs_dir_remove(struct proc_dir_entry *folder)
{
	kernel_param_lock(NULL);
	proc_remove(folder);
	close_shared();
	kernel_param_unlock(NULL);
}
