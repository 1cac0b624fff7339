// SPDX-License-Identifier: GPL-2.0-or-later
/* A line of Module.symvers is: CRC, symbol, module, kind of export and namespace, with tabs. */
#include "translator/build/exports.h"

#include <stdlib.h>
#include <string.h>

#include "lib/util/file.h"

struct error *exports_load(struct build *build)
{
	AUTO_BUFFER struct buffer file = { 0 };
	struct error *error =
		file_read(arena_printf("%s/Module.symvers", build->kernel->build_dir), &file);
	char *rest = arena_strdup(buffer_text(&file));

	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *start = line;

		strsep(&line, "\t");

		const char *symbol = strsep(&line, "\t");

		if (line)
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
