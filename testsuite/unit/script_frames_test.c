// SPDX-License-Identifier: GPL-2.0-or-later
/* The text of a script frame, and the profile's frame that is read back from it. */
#include <string.h>

#include "lib/util/cleanup.h"
#include "loader/stacks/names.h"
#include "loader/stacks/script_frames.h"
#include "testsuite/unit/check.h"

static const struct sp_named_frame load = { .kind = SP_KIND_SCRIPT,
					    .address = 0x10,
					    .function = "Config.load",
					    .object = "python",
					    .file = "/srv/a:b\n/app.py",
					    .line = 12 };

static void check_style(enum sp_frame_style style, const char *expected)
{
	AUTO_BUFFER struct buffer text = { 0 };

	append_frame(&text, &load, style);
	CHECK_TEXT(buffer_text(&text), expected);
}

TEST(each_style_is_one_line_without_an_offset)
{
	check_style(SP_STYLE_FULL, " 0x10 : Config.load at /srv/a:b?/app.py:12 [python]\n");
	check_style(SP_STYLE_SHORT, "Config.load at app.py:12 [python]\n");
	check_style(SP_STYLE_BRIEF, "Config.load at app.py:12\n");
	check_style(SP_STYLE_SYMNAME, "Config.load");
}

static void check_parsed(const char *text, enum frame_kind kind, const char *expected)
{
	AUTO_FREE char *line = must_strdup(text);
	struct profile *profile = profile_new("stacks");
	struct sp_named_frame frame;

	if (!parse_script_frame(line, &frame)) {
		CHECK_EQUAL(FRAME_USER, kind);
		CHECK_TEXT(line, expected);
	} else {
		const uint32_t number = profile_script_frame(profile, &frame);

		CHECK_EQUAL(profile->frames.items[number]->kind, kind);
		CHECK_TEXT(profile->frames.items[number]->name, expected);
	}
	profile_free(profile);
}

TEST(text_becomes_a_frame_of_a_profile)
{
	check_parsed("f at /srv/a:1/app.py:12 [python]", FRAME_SCRIPT, "f (app.py:12)");
	check_parsed("f at <string> [python]", FRAME_SCRIPT, "f (<string>)");
	check_parsed("#10    f at app.py:3", FRAME_SCRIPT, "f (app.py:3)");
	check_parsed("[missing: too-deep] [python]", FRAME_TRUNCATED, "[missing: too-deep]");
	check_parsed("main+0x10 [python]", FRAME_USER, "main+0x10 [python]");
}
