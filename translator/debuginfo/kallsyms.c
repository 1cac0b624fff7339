/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A stripped kernel image still holds the table behind /proc/kallsyms, in .rodata, with nothing to
 * point at it. Its parts are found by their shape:
 *
 *   count, names, markers, ..., tokens, token index
 *
 * A name is a length and that many token numbers. The addresses are 32-bit offsets, and stand
 * either before the count or after the token index. Before Linux 7.0 they count from a base that
 * follows them, and each part is aligned to 8 bytes. Since then each offset counts from its own
 * address, and the alignment is 4.
 */
#include "translator/debuginfo/kallsyms.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/object/object.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/debuginfo/sources.h"

#define RUNNING_SYMBOLS "/proc/kallsyms"
#define TOKEN_COUNT 256
#define NAMES_PER_MARKER 256
#define LONGEST_NAME 1024

struct table {
	const uint8_t *bytes;
	size_t size;
	uint64_t address, text_address; /* of `bytes`, and of the kernel's code */
	size_t alignment;
	size_t tokens, token_index, names, offsets; /* positions in `bytes` */
	bool is_self_relative;
	uint32_t count;
};

static size_t aligned(const struct table *table, size_t position)
{
	return (position + table->alignment - 1) & ~(table->alignment - 1);
}

/* A number of `size` bytes, or 0 beyond the section. */
static uint64_t number_at(const struct table *table, size_t position, size_t size)
{
	uint64_t number = 0;

	if (position < table->size && size <= table->size - position)
		memcpy(&number, table->bytes + position, size);
	return number;
}

static size_t token_at(const struct table *table, unsigned int token)
{
	return table->tokens + number_at(table, table->token_index + 2 * token, 2);
}

/* Whether the token for '0', which is "0", is at `position`. */
static bool try_tokens(struct table *table, size_t position)
{
	size_t starts[TOKEN_COUNT];

	for (unsigned int token = '0'; token < TOKEN_COUNT; token++) {
		if (position >= table->size)
			return false;
		starts[token] = position;
		position +=
			strnlen((const char *)table->bytes + position, table->size - position) + 1;
	}
	table->token_index = aligned(table, position);
	table->tokens = starts['0'] - number_at(table, table->token_index + 2 * '0', 2);
	for (unsigned int token = 0; token < TOKEN_COUNT; token++)
		if (token_at(table, token) >= position ||
		    (token >= '0' && token_at(table, token) != starts[token]))
			return false;
	return position < table->size;
}

static bool find_tokens(struct table *table)
{
	static const char digits[] = { '0', 0, '1', 0, '2', 0, '3', 0, '4', 0, '5', 0, '6', 0 };
	const uint8_t *end = table->bytes + table->size;

	for (const uint8_t *at = table->bytes; (at = memmem(at, end - at, digits, sizeof(digits)));
	     at++)
		if (try_tokens(table, at - table->bytes))
			return true;
	return false;
}

/* Reads a name's length, which takes a second byte if it is over 127. */
static size_t take_length(const struct table *table, size_t *position)
{
	size_t length = table->bytes[(*position)++];

	return length & 0x80 ? (length & 0x7f) | (size_t)table->bytes[(*position)++] << 7 : length;
}

/* Whether a count at `position` is followed by that many names and by markers that fit them. */
static bool try_names(struct table *table, size_t position)
{
	uint64_t count = number_at(table, position, table->alignment);
	size_t names = position + table->alignment, second_marker = 0;

	if (count <= NAMES_PER_MARKER || count > (table->tokens - position) / 4)
		return false;
	position = names;
	for (uint64_t i = 0; i < count; i++) {
		if (i == NAMES_PER_MARKER)
			second_marker = position - names;

		size_t length = take_length(table, &position);

		position += length;
		if (!length || length > LONGEST_NAME || position >= table->tokens)
			return false;
	}
	table->names = names;
	table->count = (uint32_t)count;
	return number_at(table, aligned(table, position), 8) == (uint64_t)second_marker << 32;
}

static bool find_names(struct table *table)
{
	for (size_t position = aligned(table, table->tokens); position;
	     position -= table->alignment)
		if (try_names(table, position - table->alignment))
			return true;
	return false;
}

static int64_t offset_of(const struct table *table, size_t index)
{
	return (int32_t)number_at(table, table->offsets + 4 * index, 4);
}

static uint64_t address_of(const struct table *table, size_t index)
{
	int64_t offset = offset_of(table, index);

	if (table->is_self_relative)
		return table->address + table->offsets + 4 * index + offset;
	/* Where per-CPU symbols have small absolute addresses, the others' offsets are negated. */
	if (offset_of(table, table->count - 1) < 0)
		return offset < 0 ? table->text_address - 1 - offset : (uint64_t)offset;
	return table->text_address + offset;
}

/* Whether the addresses ascend, and one of them is the start of the text. */
static bool addresses_are_plausible(const struct table *table)
{
	bool has_text = false;

	for (size_t i = 0; i < table->count; i++) {
		if (i && address_of(table, i) < address_of(table, i - 1))
			return false;
		has_text |= address_of(table, i) == table->text_address;
	}
	return has_text;
}

static bool find_offsets(struct table *table)
{
	size_t size = aligned(table, 4 * (size_t)table->count);
	const size_t choices[] = { table->names - 2 * table->alignment - size,
				   table->token_index + 2 * TOKEN_COUNT };

	for (size_t i = 0; i < COUNT_OF(choices); i++) {
		if (choices[i] >= table->size)
			continue;
		table->offsets = choices[i];
		table->is_self_relative =
			number_at(table, choices[i] + size, 8) != table->text_address;
		if (!table->is_self_relative || addresses_are_plausible(table))
			return true;
	}
	return false;
}

/* Nearly every token fits in `start`, which can be copied whole, with no loop to mispredict. */
struct expansion {
	char start[16];
	const char *text;
	size_t length;
};

/* The type's letter, and then the name. */
static const char *take_name(const struct table *table, const struct expansion *tokens,
			     size_t *position)
{
	char name[LONGEST_NAME + sizeof(tokens->start)];
	size_t used = 0;

	for (size_t left = take_length(table, position); left; left--) {
		const struct expansion *token = &tokens[table->bytes[(*position)++]];

		if (token->length > LONGEST_NAME - used)
			continue;
		memcpy(name + used, token->start, sizeof(token->start));
		if (token->length > sizeof(token->start))
			memcpy(name + used, token->text, token->length);
		used += token->length;
	}
	return used ? arena_strndup(name, used) : "?";
}

static void decode(const struct table *table, kallsym_list *symbols)
{
	size_t position = table->names;
	struct expansion tokens[TOKEN_COUNT] = { 0 };

	for (unsigned int token = 0; token < TOKEN_COUNT; token++) {
		struct expansion *expansion = &tokens[token];

		expansion->text = (const char *)table->bytes + token_at(table, token);
		expansion->length = strlen(expansion->text);
		memcpy(expansion->start, expansion->text,
		       strnlen(expansion->text, sizeof(expansion->start)));
	}
	symbols->items = arena_alloc(table->count * sizeof(*symbols->items));
	symbols->count = symbols->capacity = table->count;
	for (size_t i = 0; i < table->count; i++) {
		const char *text = take_name(table, tokens, &position);

		symbols->items[i] = (struct kallsym){ text + 1, address_of(table, i), *text };
	}
}

static void read_image(Elf *image, kallsym_list *symbols)
{
	GElf_Shdr text, rodata;
	Elf_Scn *section = elf_section_named(image, ".rodata", &rodata);
	const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;

	if (!data || !data->d_buf || !elf_section_named(image, ".text", &text))
		return;

	struct table table = { data->d_buf, data->d_size, rodata.sh_addr,
			       .text_address = text.sh_addr };

	for (table.alignment = 8; table.alignment >= 4 && !symbols->count; table.alignment /= 2)
		if (find_tokens(&table) && find_names(&table) && find_offsets(&table))
			decode(&table, symbols);
}

/* Lines are like "ffffffff81000000 T _stext". Modules come last, and only root sees addresses. */
static void read_running(kallsym_list *symbols)
{
	AUTO_BUFFER struct buffer text = { 0 };

	error_free(file_read(RUNNING_SYMBOLS, &text));
	for (char *rest = text.bytes, *line; (line = strsep(&rest, "\n")) && !strchr(line, '\t');) {
		uint64_t address = strtoull(line, &line, 16);

		if (strlen(line) > strlen(" T "))
			vector_push(symbols, (struct kallsym){ arena_strdup(line + strlen(" T ")),
							       address, line[1] });
	}
	if (symbols->count && !symbols->items[symbols->count - 1].address)
		symbols->count = 0;
}

/* A kernel whose .data is marked executable lists its variables as code. */
static void retype_variables(struct kernel *kernel, kallsym_list *symbols)
{
	const struct kallsym *start = kallsyms_find(kernel, "_sdata"),
			     *end = kallsyms_find(kernel, "_edata");

	vector_each(symbol, symbols)
		if (start && end && symbol->address >= start->address &&
		    symbol->address < end->address && kallsym_is_code(symbol))
			symbol->type = symbol->type == 't' ? 'd' : 'D';
}

const kallsym_list *kallsyms_of(struct kernel *kernel)
{
	struct target_debuginfo *target = target_debuginfo(kernel);
	kallsym_list *symbols = &target->kallsyms;
	const char *path = NULL;

	if (target->has_kallsyms)
		return symbols;
	target->has_kallsyms = true;
	error_free(kernel_image(kernel, &path));
	elf_version(EV_CURRENT);

	AUTO_CLOSE int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	Elf *image = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);

	if (image)
		read_image(image, symbols);
	elf_end(image);
	if (!symbols->count && kernel->is_running)
		read_running(symbols);
	retype_variables(kernel, symbols);
	return symbols;
}

const struct kallsym *kallsyms_find(struct kernel *kernel, const char *name)
{
	vector_each(symbol, kallsyms_of(kernel))
		if (strcmp(symbol->name, name) == 0)
			return symbol;
	return NULL;
}
