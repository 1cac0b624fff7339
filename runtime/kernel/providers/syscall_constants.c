// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints the constants and flags that system calls take, by the names in syscall_constants.h. */
#include <linux/fcntl.h>
#include <uapi/linux/reboot.h>

#include "syscall_text.h"

enum entry_kind {
	ENTRY_END,
	ENTRY_FIELD,   /* the words name successive values of the bits in `mask` */
	ENTRY_FLAGS,   /* the words name successive bits */
	ENTRY_REST,    /* prints the bits in `mask` that have no name so far, if any is set */
	ENTRY_ALWAYS,  /* the same, even if none is */
	ENTRY_OR_ZERO, /* the same, even if none is, unless something has a name */
	ENTRY_NUMBER,  /* prints the field in `mask` as a number, if it has no name */
	ENTRY_SIGNED,  /* bits with no name are sign-extended to 64 */
	ENTRY_DECIMAL,
};

struct entry {
	const char *text; /* a prefix and words, or a conversion */
	u32 mask, first;
	u8 kind;
} __packed;

/* clang-format off */
#define FIELDS(mask, first, words) { words, mask, first, ENTRY_FIELD }
#define VALUES(first, words) FIELDS(~0U, first, words)
#define VALUE(name) VALUES(name, " " #name)
#define FLAGS(first, words) { words, 0, first, ENTRY_FLAGS }
#define NAMED(name, bits) FIELDS(bits, bits, " " name)
#define FLAG(name) NAMED(#name, name)
#define REST(mask, conversion) { conversion, mask, 0, ENTRY_REST }
#define ALWAYS(mask, conversion) { conversion, mask, 0, ENTRY_ALWAYS }
#define OR_ZERO(mask) { "%p", mask, 0, ENTRY_OR_ZERO }
#define NUMBER(mask) { NULL, mask, 0, ENTRY_NUMBER }
#define SIGNED { .kind = ENTRY_SIGNED }
#define DECIMAL { .kind = ENTRY_DECIMAL }
#define NAMES(format, ...) [SP_FORMAT_##format] = (const struct entry[]){ __VA_ARGS__, {} }
/* clang-format on */

static const struct entry *const entries[SP_FORMAT_COUNT] = {
#include "syscall_constants.h"
};

struct naming {
	struct sp_writer *writer;
	u64 value;
	u64 named; /* the bits that the text so far accounts for */
};

static void start_part(struct naming *naming, u64 mask)
{
	if (naming->named)
		sp_put_byte(naming->writer, '|');
	naming->named |= mask;
}

static void put_names(struct naming *naming, const struct entry *entry)
{
	const char *prefix_end = strchrnul(entry->text, ' '), *end;
	u32 value = entry->first;

	for (const char *word = prefix_end; *word++; word = end) {
		u32 mask = entry->mask ?: value;

		end = strchrnul(word, ' ');
		if (*word != '-' && !(naming->named & mask) && (naming->value & mask) == value) {
			start_part(naming, mask);
			sp_put(naming->writer, entry->text, prefix_end - entry->text);
			sp_put(naming->writer, word, end - word);
		}
		value += mask & -mask;
	}
}

static void put_rest(struct naming *naming, u64 mask, const char *conversion, bool even_if_zero)
{
	u64 rest = naming->value & mask & ~naming->named;

	if (!rest && !even_if_zero)
		return;
	start_part(naming, mask);
	sp_put_number(naming->writer, conversion, rest);
}

static void put_field_number(struct naming *naming, u32 mask)
{
	if (naming->named & mask)
		return;
	start_part(naming, mask);
	sp_put_number(naming->writer, "%p", (naming->value & mask) >> __ffs(mask));
}

void sp_put_constant(struct sp_writer *writer, enum sp_syscall_format format, sp_long value)
{
	struct naming naming = { writer, sp_syscall_format_is_long(format) ? value : (u32)value };
	const char *conversion = "%p";

	for (const struct entry *entry = entries[format]; entry && entry->kind; entry++) {
		if (entry->kind <= ENTRY_FLAGS)
			put_names(&naming, entry);
		else if (entry->kind <= ENTRY_OR_ZERO)
			put_rest(&naming, (s32)entry->mask, entry->text,
				 entry->kind == ENTRY_ALWAYS ||
					 (entry->kind == ENTRY_OR_ZERO && !naming.named));
		else if (entry->kind == ENTRY_NUMBER)
			put_field_number(&naming, entry->mask);
		else if (naming.value & ~naming.named & BIT(31))
			naming.value = (s32)value;
		if (entry->kind == ENTRY_DECIMAL)
			conversion = "%d";
	}
	put_rest(&naming, U64_MAX, conversion, !naming.named);
}
