// SPDX-License-Identifier: GPL-2.0-or-later
/* Errors, warnings and shell commands that a script raises. */
#include "context.h"

static void stage_text(struct sp_context *c, sp_u32 type, sp_string text)
{
	if (text.length > SP_RECORD_MAX)
		sp_fail(c, "the text is longer than %u bytes", (unsigned int)SP_RECORD_MAX);
	if (!sp_stopped(c))
		memcpy(sp_stage_record(c, type, text.length), text.bytes, text.length);
}

/* staprun ends each message's line itself. */
static sp_string without_newline(sp_string message)
{
	if (message.length && message.bytes[message.length - 1] == '\n')
		message.length--;
	return message;
}

void sp_warn(struct sp_context *c, sp_string message)
{
	stage_text(c, SP_RECORD_WARNING, without_newline(message));
}

void sp_system(struct sp_context *c, sp_string command)
{
	stage_text(c, SP_RECORD_SYSTEM, command);
}

void sp_error(struct sp_context *c, sp_string message)
{
	if (sp_stopped(c))
		return;
	if (message.length < SP_MESSAGE_SIZE)
		sp_fail(c, "%.*s", (int)message.length, message.length ? message.bytes : "");
	else
		sp_fail(c, "%.*s...", (int)(SP_MESSAGE_SIZE - sizeof("...")), message.bytes);
	c->message_is_users = true;
}

void sp_switch_file(struct sp_context *c)
{
	sp_stage_record(c, SP_RECORD_SWITCH_FILE, 0);
}

/* The stage is emptied first, so that this record and its line reach the ring together. */
void sp_begin_json_line(struct sp_context *c)
{
	sp_flush(c);
	sp_stage_record(c, SP_RECORD_JSON_LINE, 0);
}
