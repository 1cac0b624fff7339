// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Skims the kernel's headers for "extern" variables and for tracepoints, which takes a fraction of
 * the time that compiling them would. Only plain declarations on one line are understood.
 */
#include "translator/debuginfo/declarations.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/util/cache.h"
#include "lib/util/file.h"
#include "translator/build/kernel.h"

#define CACHE_KIND "kernel-declarations"
#define FORMAT_VERSION "1"
#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef void header_visitor(const char *text, void *result);

/* Debian keeps what all flavours share in a second tree, which a link names. */
static const char *source_tree(const struct kernel *kernel)
{
	const char *link = arena_printf("%s/source", kernel->modules_dir);
	char target[PATH_MAX];
	ssize_t length = readlink(link, target, sizeof(target));

	if (length > 0 && *target == '/')
		link = arena_printf("%s%.*s", kernel->root, (int)length, target);
	return access(arena_printf("%s/include/linux", link), R_OK) ? kernel->build_dir : link;
}

static void for_each_header(const struct kernel *kernel, const char *pattern, header_visitor *visit,
			    void *result)
{
	glob_t paths;

	if (glob(arena_printf("%s/%s", source_tree(kernel), pattern), GLOB_BRACE, NULL, &paths))
		return;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		AUTO_BUFFER struct buffer text = { 0 };

		error_free(file_read(paths.gl_pathv[i], &text));
		visit(buffer_text(&text), result);
	}
	globfree(&paths);
}

/* Keeps what stands between "extern" and ";" or a bound, as a line of `result`. */
static void collect_variables(const char *text, void *result)
{
	while ((text = strstr(text, "\nextern "))) {
		text += strlen("\nextern ");

		size_t length = strspn(text, NAME_CHARACTERS BLANKS "*,");
		const char *end = text + length + strcspn(text + length, "];\n");

		if (text[length] == ';')
			buffer_printf(result, "%.*s\n", (int)length, text);
		else if (text[length] == '[' && *end == ']' &&
			 end[1 + strspn(end + 1, NAME_CHARACTERS BLANKS)] == ';')
			buffer_printf(result, "%.*s[\n", (int)length, text);
	}
}

static const char *variable_lines(const struct kernel *kernel)
{
	static struct buffer lines;
	struct cache_key key = { 0 };

	if (lines.length)
		return buffer_text(&lines);
	cache_key_add_text(&key, FORMAT_VERSION);
	cache_key_add_text(&key, kernel->build_dir);
	cache_key_add_stamp(&key, arena_printf("%s/.config", kernel->build_dir));
	if (cache_load(CACHE_KIND, &key, &lines))
		return buffer_text(&lines);
	for_each_header(
		kernel,
		arena_printf("{include/{linux,net,asm-generic},arch/%s/include/asm}/{,*/}*.h",
			     kernel->architecture->kbuild_name),
		collect_variables, &lines);
	if (lines.length)
		cache_store(CACHE_KIND, &key, lines.bytes, lines.length);
	return buffer_text(&lines);
}

/* Words such as __read_mostly stand among those of the type, and __u32 looks just like them. */
static bool is_attribute(struct debuginfo *info, const char *word)
{
	return strncmp(word, "__", 2) == 0 && !ctype_find(info, word);
}

/* The type that `line` gives `name`: NULL if it declares no such thing, void if it is unclear. */
static const struct ctype *type_in_line(struct debuginfo *info, const char *line, const char *name)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *last = "";
	size_t base_length = 0, length;
	bool is_first = true;

	for (const char *at = line; *at && *at != '['; at += length ?: 1) {
		const char *word = arena_strndup(at, length = strspn(at, NAME_CHARACTERS));

		if (*at == ',' && text.bytes) {
			text.length = base_length;
			text.bytes[base_length] = '\0';
			is_first = false;
		} else if (*at == '*') {
			buffer_putc(&text, '*');
		} else if (strcmp(word, name) == 0 && strcmp(last, "struct") != 0 && text.length) {
			const struct ctype *type = ctype_find(info, buffer_text(&text));
			struct ctype array = { CTYPE_ARRAY, .is_incomplete = true, .target = type };

			if (!type)
				return &ctype_void;
			return strchr(at, '[') && !strchr(at, ',')
				       ? arena_copy(&array, sizeof(array))
				       : type;
		} else if (length && is_first && !is_attribute(info, word)) {
			/* It is the first variable's name unless another word follows. */
			base_length = strcspn(buffer_text(&text), "*");
			buffer_printf(&text, " %s", word);
			last = word;
		}
	}
	return NULL;
}

const struct ctype *declared_variable_type(struct debuginfo *info, const char *name)
{
	const char *lines = variable_lines(info->session->kernel);
	const struct ctype *agreed = NULL;

	for (const char *at = lines; (at = strstr(at, name)); at += strcspn(at, "\n")) {
		const char *start = at;

		while (start > lines && start[-1] != '\n')
			start--;

		const struct ctype *type =
			type_in_line(info, arena_strndup(start, strcspn(start, "\n")), name);

		if (type == &ctype_void || (type && agreed && !ctype_same(type, agreed)))
			return NULL;
		agreed = agreed ?: type;
	}
	return agreed;
}

static const char *word_at(const char *text)
{
	text += strspn(text, BLANKS "\n");
	return arena_strndup(text, strspn(text, NAME_CHARACTERS));
}

/* Such as "rpc_", which is no tracepoint's name. */
static const char *first_word(const char *name)
{
	return arena_printf("%.*s_", (int)strcspn(name, "_"), name);
}

/* TRACE_EVENT and its kin take the name first, and DEFINE_EVENT after the name of a class. */
static void collect_tracepoints(const char *text, void *systems)
{
	const char *definition = strstr(text, "#define TRACE_SYSTEM ");
	const char *system =
		definition ? word_at(definition + strlen("#define TRACE_SYSTEM ")) : "";

	for (const char *line = text; *system && (line = strchr(line, '\n'));) {
		size_t length = strspn(++line, NAME_CHARACTERS);
		const char *name = line + length + 1;

		if (line[length] != '(' || !memmem(line, length, "_EVENT", strlen("_EVENT")) ||
		    memmem(line, length, "_CLASS", strlen("_CLASS")))
			continue;
		if (strncmp(line, "DEFINE_EVENT", strlen("DEFINE_EVENT")) == 0 && strchr(name, ','))
			name = strchr(name, ',') + 1;
		name = word_at(name);
		name_table_put(systems, name, system);
		name_table_put(systems, first_word(name), system);
	}
}

const char *declared_trace_system(struct session *session, const char *tracepoint)
{
	static struct name_table systems;
	static bool is_read;

	if (!is_read)
		for_each_header(session->kernel, "include/trace/events/*.h", collect_tracepoints,
				&systems);
	is_read = true;
	return name_table_get(&systems, tracepoint);
}

const char *likely_trace_system(struct session *session, const char *tracepoint)
{
	return declared_trace_system(session, tracepoint)
		       ?: declared_trace_system(session, first_word(tracepoint));
}
