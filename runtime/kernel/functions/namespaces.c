// SPDX-License-Identifier: GPL-2.0-or-later
/* staprun's namespaces and user ID. The ns_ functions translate IDs into those namespaces. */
#include <linux/cred.h>
#include <linux/pid_namespace.h>
#include <linux/user_namespace.h>

#include "../provider.h"

static const struct cred *owner;
static struct pid *loader; /* the reference keeps its PID namespace alive */

static int prepare(const struct sp_probe_group *group)
{
	owner = get_current_cred();
	loader = get_pid(task_pid(current));
	return 0;
}

static void release(const struct sp_probe_group *group)
{
	put_cred(owner);
	put_pid(loader);
}

const struct sp_provider sp_namespaces_provider = { .prepare = prepare, .release = release };

sp_long sp_own_pid_namespace(struct sp_context *c)
{
	return (unsigned long)ns_of_pid(loader);
}

sp_long sp_own_uid(struct sp_context *c)
{
	return __kuid_val(owner->uid);
}

sp_long sp_uid_in_namespace(struct sp_context *c, sp_long uid)
{
	return from_kuid_munged(owner->user_ns, KUIDT_INIT(uid));
}

sp_long sp_gid_in_namespace(struct sp_context *c, sp_long gid)
{
	return from_kgid_munged(owner->user_ns, KGIDT_INIT(gid));
}
