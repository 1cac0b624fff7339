// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/kernel/depfile.h"

#include "lib/util/file.h"

/* Undoes make's quoting of one file name, and returns where it ends. */
static const char *read_name(const char *text, struct buffer *name)
{
	for (; *text && !strchr(" \t\n", *text); text++) {
		if (text[0] == '\\' && text[1] == '\n')
			return text + 1;
		if ((text[0] == '\\' && text[1] && strchr(" \t#:", text[1])) ||
		    (text[0] == '$' && text[1] == '$'))
			text++;
		buffer_putc(name, *text);
	}
	return text;
}

struct error *depfile_read(const char *path, const char *folder, string_list *inputs)
{
	AUTO_BUFFER struct buffer rule = { 0 };
	struct error *error = file_read(path, &rule);

	for (const char *text = strchrnul(buffer_text(&rule), ':'); *text;) {
		AUTO_BUFFER struct buffer name = { 0 };

		text = read_name(text + 1, &name);
		if (name.length > 0)
			vector_push(inputs, name.bytes[0] == '/'
						    ? arena_strdup(name.bytes)
						    : arena_printf("%s/%s", folder, name.bytes));
	}
	return error;
}
