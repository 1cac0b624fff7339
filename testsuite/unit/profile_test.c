// SPDX-License-Identifier: GPL-2.0-or-later
/* The three profile formats, read back by other programs where those are installed. */
#include <string.h>

#include "lib/profile/profile.h"
#include "lib/util/arena.h"
#include "lib/util/file.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

#define AWKWARD "<script>a&b;\"c\"]]></script>"

/* A frame that starts with "k_" is the kernel's. */
static void add(struct profile *profile, const char *stack, uint64_t value)
{
	uint32_t frames[8];
	size_t depth = 0;

	for (char *rest = arena_strdup(stack), *name; (name = strsep(&rest, "|")) && *name;)
		frames[depth++] =
			profile_frame(profile, strncmp(name, "k_", 2) ? FRAME_USER : FRAME_KERNEL,
				      name, "/bin/app");
	profile_add(profile, frames, depth, (struct weight){ value, 1, 0 });
}

static const char *written(void (*write_format)(const struct profile *, struct buffer *),
			   const char *file)
{
	struct profile *profile = profile_new("bytes");
	AUTO_BUFFER struct buffer output = { 0 };

	add(profile, "main|work|k_read", 30);
	add(profile, "main|" AWKWARD, 20);
	add(profile, "main|work", 5);
	add(profile, "main|work|k_read", 30);
	add(profile, "main|größe\n\xff\xed\xa0\x80\xe2\x82", 10);
	add(profile, "main|never", 0);
	add(profile, "", 5);
	profile_finish(profile);
	write_format(profile, &output);
	profile_free(profile);
	CHECK(!error_report(file_replace(scratch_path(file), output.bytes, output.length)));
	return arena_strdup(output.bytes);
}

static bool has_program(const char *name)
{
	if (*scratch_run("command -v %s || true", name))
		return true;
	check_skip(arena_printf("%s is not installed", name));
	return false;
}

TEST(folded)
{
	CHECK_TEXT(written(write_folded, "folded"), "[no stack] 5\n"
						    "main;<script>a&b:\"c\"]]></script> 20\n"
						    "main;größe??????? 10\n"
						    "main;work 5\n"
						    "main;work;k_read 60\n");
}

TEST(pprof)
{
	written(write_pprof, "profile.pb.gz");
	if (has_program("go"))
		CHECK_TEXT(
			scratch_run("go tool pprof -top -cum profile.pb.gz | "
				    "awk '/^Type/ { print } $2 ~ /[0-9]%%/ { print $1, $4, $6 }'"),
			"Type: bytes\n0 95B main\n5B 65B work\n60B 60B k_read\n20B 20B " AWKWARD
			"\n"
			"10B 10B größe???????\n5B 5B [no\n");
}

TEST(flame_graph)
{
	const char *graph = written(write_flame_graph, "graph.svg");

	CHECK(strstr(graph,
		     "class=\"kernel\" data-depth=\"3\" data-start=\"35\" data-value=\"60\""));
	CHECK(!strstr(graph, "never"));
	if (has_program("python3"))
		CHECK_TEXT(scratch_run("python3 -c 'import xml.dom.minidom as m; "
				       "d = m.parse(\"graph.svg\"); "
				       "print(len(d.getElementsByTagName(\"script\")), "
				       "d.getElementsByTagName(\"title\")[3].firstChild.data)'"),
			   "1 " AWKWARD " (20, 20.00%)\napp\n");
}

TEST(a_huge_graph_says_what_it_leaves_out)
{
	struct profile *profile = profile_new("samples");
	AUTO_BUFFER struct buffer output = { 0 };

	for (int i = 0; i < 40000; i++)
		add(profile, arena_printf("main|f%d|g%d", i % 200, i / 200), 1);
	profile_finish(profile);
	write_flame_graph(profile, &output);
	CHECK(strstr(output.bytes, "Total 40,000. 40000 frames of less than 2 are not drawn."));
	profile_free(profile);
}

static const char *folded_text(struct profile *profile)
{
	AUTO_BUFFER struct buffer output = { 0 };

	profile_finish(profile);
	write_folded(profile, &output);
	profile_free(profile);
	return arena_strdup(buffer_text(&output));
}

TEST(a_saved_profile_loses_nothing)
{
	const char *saved = written(write_saved, "saved");
	struct profile *profile = NULL;
	AUTO_BUFFER struct buffer again = { 0 };

	CHECK(!error_report(profile_load(&profile, scratch_path("saved"), NULL)));
	write_saved(profile, &again);
	CHECK_TEXT(again.bytes, saved);
	CHECK(profile->has_counts);
	profile_free(profile);
}

TEST(addresses_and_lines_are_saved_and_merge)
{
	const char *saved = "spile-profile\t2\narray\tn\ntitle\tNight\nrun\tapp\teast\t1\t2\t3\n"
			    "frame\tuser\tf\t/app\tab\t16\nline\tg\tg.h\t7\nline\tf\tf.c\t9\n"
			    "frame\tuser\tf\t/app\tab\t32\n"
			    "node\t0\t0\t5\t0\nnode\t0\t1\t2\t0\nend\n";
	struct profile *profile = NULL;
	AUTO_BUFFER struct buffer again = { 0 };

	CHECK(!error_report(file_replace(scratch_path("saved"), saved, strlen(saved))));
	CHECK(!error_report(profile_load(&profile, scratch_path("saved"), NULL)));
	write_saved(profile, &again);
	CHECK_TEXT(again.bytes, saved);
	CHECK(!error_report(profile_load(&profile, scratch_path("saved"), NULL)));
	CHECK(profile->frames.count == 2 && profile->frames.items[0]->lines.count == 2);
	CHECK_TEXT(folded_text(profile_by_function(profile)), "f 14\n");
	profile_free(profile);
}

TEST(saved_profiles_add_up_under_their_roots)
{
	static const char *const roots[] = { "east", "west", "east" };
	struct profile *profile = NULL;

	written(write_saved, "saved");
	for (size_t i = 0; i < COUNT_OF(roots); i++)
		CHECK(!error_report(profile_load(&profile, scratch_path("saved"), roots[i])));

	const char *text = folded_text(profile);

	CHECK(strstr(text, "\neast;main;work;k_read 120\n"));
	CHECK(strstr(text, "\nwest;main;work;k_read 60\n"));
}

static const char *complaint_about(const char *text, size_t size)
{
	struct profile *profile = NULL;

	CHECK(!error_report(file_replace(scratch_path("bad"), text, size)));

	struct error *error = profile_load(&profile, scratch_path("bad"), NULL);
	const char *message = arena_strdup(error ? error->message : "");

	error_free(error);
	profile_free(profile);
	return message;
}

TEST(a_bad_saved_profile_is_refused)
{
#define HEADER "spile-profile\t1\narray\ta\nframe\tuser\tf\t\n"
	static const char *const files[][2] = {
		{ "main;work 5\n", "is not a saved profile" },
		{ "spile-profile\t3\n", "has format version 3, not 1 or 2" },
		{ HEADER "frame\tuser\tg\t\tab\tnowhere\nend\n", "at line 4" },
		{ HEADER "line\tf\tf.c\t-1\nend\n", "at line 4" },
		{ HEADER "run\tapp\thost\t1\t2\t3\t4\nend\n", "at line 4" },
		{ "spile-profile\t2\narray\ta\nline\tf\tf.c\t1\nend\n", "at line 3" },
		{ HEADER "node\t1\t0\t1\t0\nend\n", "at line 4" },
		{ HEADER "node\t0\t1\t1\t0\nend\n", "at line 4" },
		{ HEADER "node\t0\t0\t-1\t0\nend\n", "at line 4" },
		{ HEADER "frame\talien\tg\t\nend\n", "at line 4" },
		{ HEADER "end\n" HEADER "end\n", "at line 4" },
	};
	const char *whole = written(write_saved, "saved");

	for (size_t i = 0; i < COUNT_OF(files); i++)
		CHECK(strstr(complaint_about(files[i][0], strlen(files[i][0])), files[i][1]));
	for (size_t size = 0; size < strlen(whole) - 1; size++)
		CHECK(*complaint_about(whole, size));
}
