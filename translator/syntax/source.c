// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads script files as editors really save them. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "translator/syntax/parse.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define READ_SIZE 65536

static bool starts_with(const char *text, size_t length, const char *prefix)
{
	return length >= strlen(prefix) && !memcmp(text, prefix, strlen(prefix));
}

/* Where CR alone ends the lines, the first comment would otherwise swallow the script. */
static const char *with_line_feeds(char *text)
{
	if (!strchr(text, '\n'))
		for (char *end = text; (end = strchr(end, '\r'));)
			*end = '\n';
	return text;
}

struct source *source_new(const char *name, const char *text, size_t length)
{
	struct source *source = arena_new(struct source);
	size_t skipped = starts_with(text, length, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;

	source->name = name;
	source->length = length - skipped;
	source->text = with_line_feeds(arena_strndup(text + skipped, source->length));
	return source;
}

/* Stops just past the limit, since the input may be endless. */
static bool read_bounded(int fd, struct buffer *text)
{
	while (text->length <= MAX_SOURCE_BYTES) {
		ssize_t count = read(fd, buffer_reserve(text, READ_SIZE), READ_SIZE);

		if (count > 0)
			buffer_resize(text, text->length + count);
		else if (!count || errno != EINTR)
			return !count;
	}
	return true;
}

struct error *source_read(const char *path, struct source **source)
{
	bool is_stdin = !strcmp(path, "-");
	AUTO_CLOSE int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	AUTO_BUFFER struct buffer text = { 0 };
	const char *name = is_stdin ? "<input>" : path;

	if (fd < 0 || !read_bounded(fd, &text))
		return error_advise(error_from_errno("cannot read the script '%s'", name),
				    "check the path; give a script's own text with -e");
	if (text.length > MAX_SOURCE_BYTES)
		return error_new("the script '%s' is larger than the limit of %d MB", name,
				 MAX_SOURCE_BYTES >> 20);
	if (starts_with(text.bytes, text.length, "\xff\xfe") ||
	    starts_with(text.bytes, text.length, "\xfe\xff"))
		return error_advise(
			error_new("the script '%s' is in UTF-16", name),
			"save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8");
	if (starts_with(text.bytes, text.length, "\177ELF"))
		return error_advise(error_new("'%s' is a program or a module, not a script", name),
				    "run a program with -c, and a built module with staprun");
	*source = source_new(name, buffer_text(&text), text.length);
	return NULL;
}
