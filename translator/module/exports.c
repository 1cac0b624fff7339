// SPDX-License-Identifier: GPL-2.0-or-later
/* A line of Module.symvers is: CRC, symbol, module, kind of export and namespace, with tabs. */
#include "translator/module/exports.h"

#include <stdlib.h>
#include <string.h>

#include "lib/util/file.h"
#include "translator/module/elf_file.h"

struct error *exports_load(struct build *build)
{
	AUTO_BUFFER struct buffer file = { 0 };

	if (build->exports.entries)
		return NULL;

	struct error *error =
		file_read(arena_printf("%s/Module.symvers", build->kernel->build_dir), &file);
	char *rest = arena_strdup(buffer_text(&file));

	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *start = line;

		strsep(&line, "\t");

		const char *symbol = strsep(&line, "\t");

		/* A namespace "module:NAME" keeps a symbol for the modules that it names. */
		if (line && !strstr(line, "\tmodule:"))
			name_table_put(&build->exports, symbol, start);
	}
	return error;
}

bool exports_find(const struct build *build, const char *symbol, struct export *export)
{
	const char *crc = name_table_get(&build->exports, symbol);

	if (!crc || !export)
		return crc != NULL;

	/* The first two fields were cut off when the table was filled. */
	char *rest = arena_strdup(crc + strlen(crc) + 1 + strlen(symbol) + 1);
	const char *path = strsep(&rest, "\t");
	const char *slash = strrchr(path, '/');

	strsep(&rest, "\t");
	*export = (struct export){
		.crc = strtoul(crc, NULL, 16),
		.module = strcmp(path, "vmlinux") == 0 ? NULL : (slash ? slash + 1 : path),
		.namespace = rest && *rest ? rest : NULL,
	};
	return true;
}

struct error *exports_find_missing(const struct build *build, const char *path,
				   string_list *missing)
{
	struct elf_symbols symbols = { 0 };
	struct error *error = elf_file_read_symbols(path, &symbols);

	vector_each(symbol, &symbols.needed)
		if (!exports_find(build, *symbol, NULL))
			vector_push(missing, *symbol);
	return error;
}
