// SPDX-License-Identifier: GPL-2.0-or-later
/* embeds_python LIBPYTHON [ARGUMENT]...: loads the library, and runs it as the python command. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments)
{
	void *library = count > 1 ? dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
	int (*run)(int, char **) = library ? dlsym(library, "Py_BytesMain") : NULL;

	if (!run) {
		fprintf(stderr, "embeds_python: %s\n", count > 1 ? dlerror() : "name a library");
		return 2;
	}
	return run(count - 1, arguments + 1);
}
