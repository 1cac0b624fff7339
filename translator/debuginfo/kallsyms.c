/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A stripped kernel image still holds the table behind /proc/kallsyms, in .rodata, with nothing to
 * point at it. Its parts, each aligned to 8 bytes, are found by their shape:
 *
 *   count, names, markers, ..., tokens, token index
 *
 * A name is a length and that many token numbers. The addresses are offsets followed by a base,
 * and stand either before the count or after the token index.
 */
#include "translator/debuginfo/kallsyms.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/object/object.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define RUNNING_SYMBOLS "/proc/kallsyms"
#define TOKEN_COUNT 256
#define NAMES_PER_MARKER 256
#define LONGEST_NAME 1024

struct table {
	const uint8_t *bytes;
	size_t size;
	uint64_t text_address;
	size_t tokens, token_index, count_position; /* positions in `bytes` */
	uint32_t count;
};

static size_t aligned(size_t position)
{
	return (position + 7) & ~(size_t)7;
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
	table->token_index = aligned(position);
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
	uint64_t count = number_at(table, position, 8);
	size_t names = position + 8, second_marker = 0;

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
	table->count_position = names - 8;
	table->count = (uint32_t)count;
	return number_at(table, aligned(position), 8) == (uint64_t)second_marker << 32;
}

static bool find_names(struct table *table)
{
	for (size_t position = table->tokens & ~(size_t)7; position; position -= 8)
		if (try_names(table, position - 8))
			return true;
	return false;
}

/* The position of the offsets, whose base is the start of the text; or 0. */
static size_t find_offsets(const struct table *table)
{
	size_t size = aligned(4 * (size_t)table->count);
	const size_t choices[] = { table->count_position - 8 - size,
				   table->token_index + 2 * TOKEN_COUNT };

	for (size_t i = 0; i < COUNT_OF(choices); i++)
		if (choices[i] < table->size &&
		    number_at(table, choices[i] + size, 8) == table->text_address)
			return choices[i];
	return 0;
}

/* The type's letter, and then the name. */
/* Nearly every token fits in `start`, which can be copied whole, with no loop to mispredict. */
struct expansion {
	char start[16];
	const char *text;
	size_t length;
};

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

static void decode(const struct table *table, size_t offsets, kallsym_list *symbols)
{
	/* Where per-CPU symbols have small absolute addresses, the others' offsets are negated. */
	bool is_negated = (int32_t)number_at(table, offsets + 4 * (table->count - 1), 4) < 0;
	size_t position = table->count_position + 8;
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
		int64_t offset = (int32_t)number_at(table, offsets + 4 * i, 4);
		const char *text = take_name(table, tokens, &position);
		uint64_t address = table->text_address + offset;

		if (is_negated)
			address = offset < 0 ? table->text_address - 1 - offset : (uint64_t)offset;
		symbols->items[i] = (struct kallsym){ text + 1, address, *text };
	}
}

static void read_image(Elf *image, kallsym_list *symbols)
{
	GElf_Shdr text;
	Elf_Scn *section = elf_section_named(image, ".rodata", NULL);
	const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;

	if (!data || !data->d_buf || !elf_section_named(image, ".text", &text))
		return;

	struct table table = { data->d_buf, data->d_size, .text_address = text.sh_addr };
	size_t offsets = find_tokens(&table) && find_names(&table) ? find_offsets(&table) : 0;

	if (offsets)
		decode(&table, offsets, symbols);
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

const kallsym_list *kallsyms_of(struct kernel *kernel)
{
	static const struct kernel *read_from;
	static kallsym_list symbols;
	const char *path = NULL;

	if (read_from == kernel)
		return &symbols;
	read_from = kernel;
	symbols = (kallsym_list){ 0 };
	error_free(kernel_image(kernel, &path));
	elf_version(EV_CURRENT);

	AUTO_CLOSE int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	Elf *image = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);

	if (image)
		read_image(image, &symbols);
	elf_end(image);
	if (!symbols.count && kernel->is_running)
		read_running(&symbols);
	return &symbols;
}

const struct kallsym *kallsyms_find(struct kernel *kernel, const char *name)
{
	vector_each(symbol, kallsyms_of(kernel))
		if (strcmp(symbol->name, name) == 0)
			return symbol;
	return NULL;
}
