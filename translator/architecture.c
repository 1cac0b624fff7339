// SPDX-License-Identifier: GPL-2.0-or-later
/* The list of architectures. */
#include "translator/architecture.h"

#include <string.h>
#include <sys/utsname.h>

#include "lib/object/machine.h"
#include "translator/abi.h"

const struct architecture *const architectures[] = {
	&x86_64_architecture,
	&arm64_architecture,
	NULL,
};

const struct architecture *architecture_named(const char *name)
{
	for (const struct architecture *const *each = architectures; *each; each++)
		if (!strcmp(name, (*each)->name) || !strcmp(name, (*each)->machine_name) ||
		    !strcmp(name, (*each)->kbuild_name) || !strcmp(name, (*each)->debian_name))
			return *each;
	return NULL;
}

const struct architecture *architecture_of_host(void)
{
	struct utsname host;

	return uname(&host) == 0 ? architecture_named(host.machine) : NULL;
}

const struct abi *abi_for_machine(unsigned int elf_machine)
{
	for (const struct architecture *const *each = architectures; *each; each++)
		for (size_t i = 0; i < COUNT_OF((*each)->abis); i++)
			if ((*each)->abis[i]->elf_machine == elf_machine)
				return (*each)->abis[i];
	return NULL;
}

const struct architecture *architecture_of_abi(const struct abi *abi)
{
	const struct architecture *const *each = architectures;

	while (*each && (*each)->abis[0] != abi && (*each)->abis[1] != abi)
		each++;
	return *each;
}

struct error *architecture_check_object(const struct architecture *architecture,
					const struct object *object)
{
	const struct abi *abi = abi_for_machine(object_header(object)->e_machine);

	if (!abi || !machine_of(object))
		return error_advise(error_new("'%s' is built for a processor that cannot be traced",
					      object_name(object)),
				    "this kernel runs %s and %s programs",
				    architecture->abis[0]->name, architecture->abis[1]->name);
	if (architecture_of_abi(abi) == architecture)
		return NULL;
	return error_advise(
		error_new(
			"'%s' is built for the wrong architecture: it is %s code, and the kernel is %s",
			object_name(object), abi->name, architecture->name),
		"name the %s build of it, or choose the other architecture with -a %s",
		architecture->name, architecture_of_abi(abi)->name);
}
