// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/module/compiler.h"

#define COMPAT "runtime/kernel/compat.h"

static string_list own_flags(const struct build *build, enum environment environment)
{
	string_list flags = { 0 };

	/* That warning has GCC search the source for each statement, which is slow in a long file.
	 */
	append_words(&flags, "-pipe", "-Wno-misleading-indentation", NULL);
	if (environment == KERNEL_TYPES)
		vector_each(header, &build->commands.forced_includes)
			append_words(&flags, "-include", *header, NULL);
	return flags;
}

string_list compiler_command(const struct build *build, enum environment environment)
{
	string_list command = { 0 }, flags = own_flags(build, environment);
	const char *top = build->runtime.top;

	append_strings(&command, &build->commands.compile);
	append_strings(&command, &flags);
	append_words(&command, arena_printf("-I%s/runtime/include", top),
		     arena_printf("-iquote%s", top), arena_printf("-fmacro-prefix-map=%s/=", top),
		     NULL);
	if (environment == KERNEL_HEADERS) {
		append_strings(&command, &build->features);
		append_words(&command, "-include", build->prelude, "-include",
			     runtime_path(build, COMPAT), NULL);
	}
	return command;
}

void compiler_add_to_key(const struct build *build, enum environment environment,
			 struct cache_key *key)
{
	string_list flags = own_flags(build, environment);

	vector_each(flag, &flags)
		cache_key_add_text(key, *flag);
}

bool compiler_is_gcc(const struct build *build)
{
	return *kernel_config(build->kernel, "CONFIG_CC_IS_GCC");
}
