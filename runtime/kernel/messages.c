// SPDX-License-Identifier: GPL-2.0-or-later
/* Records other than a handler's output: errors, warnings and answers to commands. */
#include <linux/kernel.h>
#include <linux/mutex.h>

#include "contexts.h"
#include "messages.h"
#include "ring.h"

#define MESSAGE_SIZE 4096

static bool send_now(enum sp_priority priority, u32 type, const void *payload, size_t size)
{
	struct sp_record header = { .size = size, .type = type };

	if (SP_RECORD_SPAN(size) > SP_READ_SIZE || !sp_ring_put(priority, &header, payload, size))
		return false;
	sp_ring_wake_reader();
	return true;
}

bool sp_send_record(u32 type, const void *payload, size_t size)
{
	return send_now(SP_PRIORITY_ERROR, type, payload, size);
}

void sp_send_exit_request(void)
{
	send_now(SP_PRIORITY_CONTROL, SP_RECORD_EXIT_REQUESTED, "", 0);
}

void sp_send_waiting(u32 type, const void *payload, size_t size)
{
	struct sp_record header = { .size = size, .type = type };

	sp_ring_put_waiting(&header, payload, size);
	sp_ring_wake_reader();
}

static const char *remedy_for(const char *message)
{
	if (!strcmp(message, "MAXACTION exceeded"))
		return "\n  hint: look for an endless loop, or raise the limit with -DMAXACTION=N";
	if (!strcmp(message, "MAXNESTING exceeded"))
		return "\n  hint: look for endless recursion, or raise the limit with -DMAXNESTING=N";
	return "";
}

void sp_send_handler_error(struct sp_context *c)
{
	const char *point = c->probe->point ?: "";
	char *text = c->staged;
	int length;

	/* The staging buffer has been flushed, and an atomic handler has no other buffer. */
	if (!c->site)
		length = scnprintf(text, MESSAGE_SIZE, "%s\n  in probe %s", c->message, point);
	else if (c->message_is_users)
		length = scnprintf(text, MESSAGE_SIZE, "%s\n  near %s\n  in probe %s", c->message,
				   c->site, point);
	else
		length = scnprintf(text, MESSAGE_SIZE, "%s near %s\n  in probe %s%s", c->message,
				   c->site, point, remedy_for(c->message));
	if (sp_is_session_context(c))
		sp_send_waiting(SP_RECORD_ERROR, text, length);
	else
		sp_send_record(SP_RECORD_ERROR, text, length);
}

static __printf(2, 0) void report(u32 type, const char *format, va_list arguments)
{
	static DEFINE_MUTEX(mutex);
	static char text[MESSAGE_SIZE];

	mutex_lock(&mutex);
	sp_send_waiting(type, text, vscnprintf(text, sizeof(text), format, arguments));
	mutex_unlock(&mutex);
}

#define DEFINE_REPORTER(name, type)                                                                \
	void name(const char *format, ...)                                                         \
	{                                                                                          \
		va_list arguments;                                                                 \
                                                                                                   \
		va_start(arguments, format);                                                       \
		report(type, format, arguments);                                                   \
		va_end(arguments);                                                                 \
	}

DEFINE_REPORTER(sp_report_error, SP_RECORD_ERROR)
DEFINE_REPORTER(sp_report_warning, SP_RECORD_WARNING)
DEFINE_REPORTER(sp_report_text, SP_RECORD_TEXT)
