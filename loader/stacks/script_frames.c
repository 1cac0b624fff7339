// SPDX-License-Identifier: GPL-2.0-or-later
/* A script frame stands for one line. Its name leaves out the folders, as profiles get shared. */
#include "loader/stacks/script_frames.h"

#include <libiberty/hashtab.h>
#include <string.h>

#include "formats/interpreter_table.h"
#include "lib/util/cleanup.h"
#include "lib/util/text.h"

#define DIGITS "0123456789"
#define BEFORE_FILE " at "

uint32_t profile_script_frame(struct profile *profile, const struct sp_named_frame *frame)
{
	const size_t known = profile->frames.count;
	AUTO_BUFFER struct buffer name = { 0 };
	uint32_t number;

	if (!frame->file)
		return profile_frame(profile,
				     starts_with(frame->function, "[missing: ") ? FRAME_TRUNCATED
										: FRAME_SCRIPT,
				     frame->function, frame->object);
	buffer_printf(&name, "%s (%s", frame->function, basename(frame->file));
	if (frame->line)
		buffer_printf(&name, ":%u", frame->line);
	buffer_putc(&name, ')');
	/* In place of an address: files of one name stay apart in pprof, which shows their paths.
	 */
	number = profile_frame_at(profile, FRAME_SCRIPT, name.bytes, frame->object, NULL,
				  htab_hash_string(frame->file));
	if (number == known)
		profile_add_line(profile, number, frame->function, frame->file, frame->line);
	return number;
}

/* Cuts " [language]" off the line. NULL if it does not end so. */
static const char *take_language(char *line)
{
	for (sp_u32 number = 0; number < SP_INTERPRETER_NUMBERS; number++) {
		const char *language = sp_interpreter_language(number);
		AUTO_FREE char *suffix = language ? must_printf(" [%s]", language) : NULL;

		/* A native frame can lie in a program of the same name, but has an offset. */
		if (suffix && ends_with(line, suffix) &&
		    (strstr(line, BEFORE_FILE) || !strstr(line, "0x"))) {
			line[strlen(line) - strlen(suffix)] = '\0';
			return language;
		}
	}
	return NULL;
}

bool parse_script_frame(char *line, struct sp_named_frame *frame)
{
	char *file, *colon;

	*frame = (struct sp_named_frame){ .kind = SP_KIND_SCRIPT, .object = "python" };
	if (*line == '#' && strspn(line + 1, DIGITS))
		line += 1 + strspn(line + 1, DIGITS " ");
	else if (!(frame->object = take_language(line)))
		return false;
	frame->function = line;
	file = strstr(line, BEFORE_FILE);
	if (!file)
		return true;
	*file = '\0';
	frame->file = file + strlen(BEFORE_FILE);
	colon = strrchr(file + strlen(BEFORE_FILE), ':');
	if (colon && colon[1] && !colon[1 + strspn(colon + 1, DIGITS)]) {
		frame->line = strtoul(colon + 1, NULL, 10);
		*colon = '\0';
	}
	return true;
}
