// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Staging of a handler's output, so that it reaches the reader in one piece. c->stage_next is
 * always at a record boundary; adjacent text shares one record.
 */
#include "context.h"

void sp_flush(struct sp_context *c)
{
	if (c->stage_next != c->staged)
		sp_deliver(c);
	c->stage_next = c->staged;
	c->open_text = NULL;
}

/* The caller has made sure of the room. */
static SP_ALWAYS_INLINE struct sp_record *start_record(struct sp_context *c, sp_u32 type,
						       sp_size size)
{
	struct sp_record *record = (struct sp_record *)c->stage_next;

	record->size = size;
	record->type = type;
	c->stage_next += SP_RECORD_SPAN(size);
	c->dirty |= SP_DIRTY_CONTEXT;
	return record;
}

void *sp_stage_record(struct sp_context *c, sp_u32 type, sp_size size)
{
	if (SP_RECORD_SPAN(size) > (sp_size)(c->stage_end - c->stage_next))
		sp_flush(c);
	c->open_text = NULL;
	return start_record(c, type, size)->payload;
}

static sp_size text_room(const struct sp_context *c)
{
	return c->stage_end - (c->open_text->payload + c->open_text->size);
}

static void open_text(struct sp_context *c)
{
	c->open_text = (struct sp_record *)sp_stage_record(c, SP_RECORD_TEXT, 0) - 1;
}

static SP_ALWAYS_INLINE void append_text(struct sp_context *c, const char *bytes, sp_size size)
{
	struct sp_record *text = c->open_text;
	char *end = text->payload + text->size;

	text->size += size;
	c->stage_next = (char *)text + SP_RECORD_SPAN(text->size);
	memcpy(end, bytes, size);
}

/* Sends the complete lines and keeps the last, so that a loss or another CPU cannot tear a line. */
static void flush_lines(struct sp_context *c)
{
	struct sp_record *text = c->open_text;
	sp_size complete = text->size, rest;

	while (complete && text->payload[complete - 1] != '\n')
		complete--;
	if (!complete && (char *)text == c->staged)
		complete = text->size;
	rest = text->size - complete;
	text->size = complete;
	c->stage_next = (char *)text + SP_RECORD_SPAN(complete);
	sp_flush(c);
	open_text(c);
	memmove(c->open_text->payload, text->payload + complete, rest);
	c->open_text->size = rest;
	c->stage_next = (char *)c->open_text + SP_RECORD_SPAN(rest);
}

static SP_NOINLINE void write_in_parts(struct sp_context *c, const char *bytes, sp_size size)
{
	if (!c->open_text)
		open_text(c);
	while (size > text_room(c)) {
		sp_size part = text_room(c);

		append_text(c, bytes, part);
		bytes += part;
		size -= part;
		flush_lines(c);
	}
	append_text(c, bytes, size);
}

void sp_write(struct sp_context *c, const char *bytes, sp_size size)
{
	if (sp_stopped(c) || !size)
		return;
	if (sp_unlikely(size + sizeof(struct sp_record) >
			(sp_size)(c->stage_end - c->stage_next))) {
		write_in_parts(c, bytes, size);
		return;
	}
	if (!c->open_text)
		c->open_text = start_record(c, SP_RECORD_TEXT, 0);
	append_text(c, bytes, size);
}
