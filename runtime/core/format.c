// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * printf and sprintf. Where SystemTap differs from C, this follows SystemTap: zero has its prefix
 * and always a digit, zeros pad even with a precision, a negative "*" counts as 0, and the 0 flag
 * ends a string or a memory dump with a NUL.
 */
#include <spile/conversion.h>
#include <spile/format.h>

#include "context.h"
#include "writer.h"

#define DIGITS_MAX 22 /* of 64 bits in octal */
#define DUMP_MAX 4096
#define DUMP_CHUNK 64

static const char lower_digits[] = "0123456789abcdef", upper_digits[] = "0123456789ABCDEF";

static void pad_before(struct sp_writer *writer, const struct sp_conversion *conversion, int length,
		       char filler)
{
	if (conversion->width > length && !(conversion->flags & SP_FLAG_LEFT))
		sp_put_repeated(writer, filler, conversion->width - length);
}

static void pad_after(struct sp_writer *writer, const struct sp_conversion *conversion, int length,
		      char filler)
{
	if (conversion->width > length && conversion->flags & SP_FLAG_LEFT)
		sp_put_repeated(writer, filler, conversion->width - length);
}

static void put_padded(struct sp_writer *writer, const struct sp_conversion *conversion,
		       sp_string text, char filler)
{
	pad_before(writer, conversion, (int)text.length, filler);
	sp_put(writer, text.bytes, text.length);
	pad_after(writer, conversion, (int)text.length, filler);
}

static void put_terminator(struct sp_writer *writer, const struct sp_conversion *conversion)
{
	if (conversion->flags & SP_FLAG_ZERO)
		sp_put_byte(writer, '\0');
}

static bool is_signed(char letter)
{
	return letter == 'd' || letter == 'i';
}

static sp_string prefix_of(const struct sp_conversion *conversion, sp_long value)
{
	char letter = conversion->letter;

	if (is_signed(letter)) {
		if (value < 0)
			return SP_TEXT("-");
		if (conversion->flags & SP_FLAG_PLUS)
			return SP_TEXT("+");
		return conversion->flags & SP_FLAG_SPACE ? SP_TEXT(" ") : SP_EMPTY;
	}
	if (letter == 'u' || (letter != 'p' && !(conversion->flags & SP_FLAG_ALTERNATE)))
		return SP_EMPTY;
	if (letter == 'o')
		return SP_TEXT("0");
	return letter == 'X' ? SP_TEXT("0X") : SP_TEXT("0x");
}

/* Writes backwards from `end`, and returns the first digit. */
static SP_ALWAYS_INLINE char *make_digits(char *end, sp_u64 magnitude, char letter)
{
	const char *digits = letter == 'X' ? upper_digits : lower_digits;
	unsigned int bits = letter == 'o' ? 3 : 4;

	if (is_signed(letter) || letter == 'u') {
		do
			*--end = (char)('0' + magnitude % 10);
		while (magnitude /= 10);
	} else {
		do
			*--end = digits[magnitude & ((1U << bits) - 1)];
		while (magnitude >>= bits);
	}
	return end;
}

static SP_NOINLINE void put_number(struct sp_writer *writer, const struct sp_conversion *conversion,
				   sp_long value)
{
	sp_u64 magnitude =
		is_signed(conversion->letter) && value < 0 ? -(sp_u64)value : (sp_u64)value;
	char buffer[DIGITS_MAX], *end = buffer + DIGITS_MAX;
	const char *digits = make_digits(end, magnitude, conversion->letter);
	sp_string prefix = prefix_of(conversion, value);
	int length = (int)(end - digits), zeros = 0;

	if (conversion->precision > length)
		zeros = conversion->precision - length;
	length += zeros + (int)prefix.length;
	if ((conversion->flags & (SP_FLAG_ZERO | SP_FLAG_LEFT)) == SP_FLAG_ZERO &&
	    conversion->width > length) {
		zeros += conversion->width - length;
		length = conversion->width;
	}
	pad_before(writer, conversion, length, ' ');
	if (prefix.length)
		sp_put(writer, prefix.bytes, prefix.length);
	if (zeros)
		sp_put_repeated(writer, '0', zeros);
	sp_put(writer, digits, end - digits);
	pad_after(writer, conversion, length, ' ');
}

static void put_text(struct sp_writer *writer, const struct sp_conversion *conversion,
		     sp_string string)
{
	char *mark = writer->c->scratch;
	sp_string text = sp_text(writer->c, string);

	if (conversion->precision >= 0 && text.length > (sp_u32)conversion->precision)
		text.length = conversion->precision;
	put_padded(writer, conversion, text, ' ');
	put_terminator(writer, conversion);
	writer->c->scratch = mark;
}

static void put_character(struct sp_writer *writer, const struct sp_conversion *conversion,
			  sp_u8 character)
{
	char text[SP_ESCAPE_MAX] = { (char)character };
	sp_u32 length = 1;

	if (conversion->flags & SP_FLAG_ALTERNATE)
		length = sp_escape_byte(text, character, '\'');
	put_padded(writer, conversion, SP_BYTES(text, length), ' ');
}

static void put_binary(struct sp_writer *writer, const struct sp_conversion *conversion,
		       sp_u64 value)
{
	int size = conversion->precision >= 0 ? conversion->precision : conversion->width;
	const char *bytes = (const char *)&value;

	if (size != 1 && size != 2 && size != 4)
		size = sizeof(value);
	if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
		bytes += sizeof(value) - size;
	put_padded(writer, conversion, SP_BYTES(bytes, size), '\0');
}

static bool put_chunk(struct sp_writer *writer, const struct sp_conversion *conversion,
		      sp_u64 address, int size)
{
	sp_u8 bytes[DUMP_CHUNK];

	if (conversion->flags & SP_FLAG_ALTERNATE ? !sp_read_user(writer->c, bytes, address, size)
						  : !sp_read_kernel(bytes, address, size)) {
		sp_fail(writer->c, "read fault at 0x%llx", address);
		return false;
	}
	if (conversion->letter == 'm') {
		sp_put(writer, (const char *)bytes, size);
		return true;
	}
	for (int i = 0; i < size; i++) {
		sp_put_byte(writer, lower_digits[bytes[i] >> 4]);
		sp_put_byte(writer, lower_digits[bytes[i] & 15]);
	}
	return true;
}

static void put_memory(struct sp_writer *writer, const struct sp_conversion *conversion,
		       sp_u64 address)
{
	int size = conversion->precision > 0 ? conversion->precision : 1;
	int length = conversion->letter == 'M' ? 2 * size : size;

	if (size > DUMP_MAX) {
		sp_fail(writer->c, "%d is too many bytes for a memory dump", size);
		return;
	}
	pad_before(writer, conversion, length, ' ');
	for (int done = 0; done < size; done += DUMP_CHUNK)
		if (!put_chunk(writer, conversion, address + done,
			       size - done < DUMP_CHUNK ? size - done : DUMP_CHUNK))
			return;
	pad_after(writer, conversion, length, ' ');
	put_terminator(writer, conversion);
}

static const union sp_value *take_field(int *field, const union sp_value *arguments)
{
	if (*field != SP_FIELD_ARGUMENT)
		return arguments;
	if (arguments->number < 0)
		*field = 0;
	else
		*field = arguments->number < SP_FIELD_MAX ? (int)arguments->number : SP_FIELD_MAX;
	return arguments + 1;
}

static void convert(struct sp_writer *writer, const struct sp_conversion *conversion,
		    const union sp_value *value)
{
	switch (conversion->letter) {
	case 's':
		put_text(writer, conversion, value->text);
		break;
	case 'c':
		put_character(writer, conversion, value->number);
		break;
	case 'b':
		put_binary(writer, conversion, value->number);
		break;
	case 'm':
	case 'M':
		put_memory(writer, conversion, value->number);
		break;
	default:
		put_number(writer, conversion, value->number);
	}
}

static void put_decimal(struct sp_writer *writer, sp_long value)
{
	static const struct sp_conversion plain = { .letter = 'd' };
	const sp_u64 magnitude = value < 0 ? -(sp_u64)value : (sp_u64)value;
	char *end = writer->next;

	if (sp_unlikely(writer->end - end < DIGITS_MAX)) {
		put_number(writer, &plain, value);
		return;
	}
	if (value < 0)
		*end++ = '-';
	end++;
	for (sp_u64 power = 10; power <= magnitude; power *= 10)
		end++;
	writer->next = end;
	make_digits(end, magnitude, 'd');
}

/* `format` follows a '%'. Returns what follows the conversion, or nothing if that is invalid. */
static SP_NOINLINE const char *put_conversion(struct sp_writer *writer, const char *format,
					      const union sp_value **arguments)
{
	struct sp_conversion conversion;

	format = sp_parse_conversion(format, &conversion);
	if (!format)
		return "";
	if (conversion.letter == '%') {
		sp_put_byte(writer, '%');
	} else {
		*arguments = take_field(&conversion.width, *arguments);
		*arguments = take_field(&conversion.precision, *arguments);
		convert(writer, &conversion, (*arguments)++);
	}
	return format;
}

void sp_put_format(struct sp_writer *writer, const char *format, const union sp_value *arguments)
{
	for (char letter; (letter = *format++);) {
		if (letter != '%') {
			sp_put_byte(writer, letter);
		} else if (*format == 'd') {
			/* Most conversions are a plain %d or %s, so these skip the parser. */
			put_decimal(writer, arguments++->number);
			format++;
		} else if (*format == 's' && !arguments->text.stack) {
			sp_put(writer, arguments->text.bytes, arguments->text.length);
			arguments++;
			format++;
		} else {
			/* A copy, so that `arguments` can stay in a register. */
			const union sp_value *rest = arguments;

			format = put_conversion(writer, format, &rest);
			arguments = rest;
		}
	}
}

void sp_printf(struct sp_context *c, const char *format, const union sp_value *arguments)
{
	struct sp_writer writer = sp_start_print(c, c->printf_buffer);

	sp_put_format(&writer, format, arguments);
	sp_finish_print(&writer);
}

sp_string sp_sprintf(struct sp_context *c, const char *format, const union sp_value *arguments)
{
	struct sp_writer writer = sp_start_string(c);
	char *nul;

	if (!writer.start)
		return SP_EMPTY;
	sp_put_format(&writer, format, arguments);
	nul = memchr(writer.start, '\0', writer.next - writer.start);
	if (nul)
		writer.next = nul;
	return sp_finish_string(&writer);
}

void sp_print(struct sp_context *c, sp_string string)
{
	char *mark = c->scratch;
	sp_string text = sp_text(c, string);

	if (text.length)
		sp_write(c, text.bytes, text.length);
	c->scratch = mark;
}
