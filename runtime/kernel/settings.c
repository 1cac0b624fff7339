// SPDX-License-Identifier: GPL-2.0-or-later
#include <linux/kernel.h>
#include <linux/slab.h>

#include "invocation.h"
#include "settings.h"

#include <spile/values.h>

/* Storing a string needs a context, so it is done by a handler, which finds its arguments here. */
struct assignment {
	struct sp_probe probe;
	const struct sp_setting *setting;
	const char *value;
};

static void assign_text(struct sp_context *c)
{
	const struct assignment *assignment = container_of(c->probe, struct assignment, probe);

	assignment->setting->store(c, assignment->setting->text,
				   SP_BYTES(assignment->value, strlen(assignment->value)));
}

static bool set_text(const struct sp_setting *setting, const char *value)
{
	struct assignment assignment = {
		.probe = { .handler = assign_text, .point = "begin" },
		.setting = setting,
		.value = value,
	};

	if (strlen(value) < sp_script.limits.string_size)
		return sp_run_set_up(&assignment.probe);
	sp_report_error("the value for '%s' is longer than %u bytes\n"
			"  hint: build the script with a larger -DMAXSTRINGLEN",
			setting->name, sp_script.limits.string_size - 1);
	return false;
}

static bool set_number(const struct sp_setting *setting, const char *value)
{
	if (!kstrtoll(value, 0, setting->number) || !kstrtoull(value, 0, (u64 *)setting->number))
		return true;
	sp_report_error("'%s' is not a 64-bit number\n  hint: the script uses '%s' as a number",
			value, setting->name);
	return false;
}

static bool set_by_name(const char *name, const char *value)
{
	const struct sp_setting *setting;

	for (setting = sp_script.settings; setting && setting->name; setting++)
		if (!strcmp(setting->name, name))
			return setting->text ? set_text(setting, value)
					     : set_number(setting, value);
	sp_report_warning("'%s' was not set: the script uses no scalar global of that name", name);
	return true;
}

bool sp_set_global(const char *setting, size_t size)
{
	char *name = kmemdup_nul(setting, size, GFP_KERNEL | __GFP_NOWARN);
	char *equals = name ? strchr(name, '=') : NULL;
	bool done = false;

	if (equals) {
		*equals = '\0';
		done = set_by_name(name, equals + 1);
	} else {
		sp_report_error("cannot set '%.*s'\n  hint: write NAME=VALUE", (int)size, setting);
	}
	kfree(name);
	return done;
}
