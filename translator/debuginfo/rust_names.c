// SPDX-License-Identifier: GPL-2.0-or-later
/* The legacy and v0 manglings differ in how they write generics, impl blocks and closures. */
#include "translator/debuginfo/rust_names.h"

#include <string.h>

#include "lib/util/text.h"
#include "translator/debuginfo/dwarf_index.h"

#define LEGACY_HASH_LENGTH 16
#define DEEPEST_TYPE 32

bool is_rust_symbol(const char *symbol)
{
	if (!starts_with(symbol, "_ZN"))
		return starts_with(symbol, "_R");
	for (const char *hash = symbol; (hash = strstr(hash, "17h"));) {
		hash += strlen("17h");
		if (strspn(hash, "0123456789abcdef") == LEGACY_HASH_LENGTH &&
		    hash[LEGACY_HASH_LENGTH] == 'E')
			return true;
	}
	return false;
}

/* The first `wanted` that is outside angle brackets, or the end of the text. */
static const char *find_outside_brackets(const char *text, const char *wanted)
{
	for (int depth = 0; *text && (depth || !starts_with(text, wanted)); text++) {
		if (starts_with(text, "->"))
			text++;
		else
			depth += (*text == '<') - (*text == '>');
	}
	return text;
}

static const char *plain_path(const char *name, bool keeps_types, int depth);

/* "TYPE", "TYPE as TRAIT", "impl TYPE" or "impl TRAIT for TYPE" */
static const char *plain_impl(const char *text, bool keeps_types, int depth)
{
	bool is_impl = starts_with(text, "impl ");
	const char *separator = is_impl ? " for " : " as ";
	const char *start = is_impl ? text + strlen("impl ") : text;
	const char *middle = find_outside_brackets(start, separator);
	const char *first = plain_path(arena_strndup(start, middle - start), keeps_types, depth),
		   *second;

	if (!*middle)
		return first;
	second = plain_path(middle + strlen(separator), keeps_types, depth);
	return arena_printf("<%s as %s>", is_impl ? second : first, is_impl ? first : second);
}

/* With `keeps_types`, only generic parameters such as <K,V> are dropped, and not <u32>. */
static const char *plain_path(const char *name, bool keeps_types, int depth)
{
	AUTO_BUFFER struct buffer path = { 0 };

	for (const char *at = name; *at; at++) {
		bool is_turbofish = starts_with(at, "::<");

		if (starts_with(at, "{closure#") && strchr(at, '}')) {
			buffer_puts(&path, "{{closure}}");
			at = strchr(at, '}');
			continue;
		}

		const char *open = is_turbofish ? at + strlen("::") : at;
		const char *close = *open == '<' ? find_outside_brackets(open + 1, ">") : "";

		if (!*close || depth > DEEPEST_TYPE) {
			buffer_putc(&path, *at);
			continue;
		}

		const char *inner = arena_strndup(open + 1, close - open - 1);

		if (at == name || starts_with(inner, "impl ")) {
			buffer_free(&path);
			buffer_puts(&path, plain_impl(inner, keeps_types, depth + 1));
		} else if (keeps_types && inner[strspn(inner, "ABCDEFGHIJKLMNOPQRSTUVWXYZ, ")]) {
			buffer_printf(&path, "<%s>", inner);
		}
		at = close;
	}
	return arena_strdup(buffer_text(&path));
}

const char *rust_plain_path(const char *name)
{
	return plain_path(name, false, 0);
}

bool rust_name_matches(const char *pattern, const char *name)
{
	const char *plain = plain_path(pattern, true, 0);

	return qualified_name_matches(pattern, name) ||
	       qualified_name_matches(plain, rust_plain_path(name)) ||
	       qualified_name_matches(plain, plain_path(name, true, 0));
}
