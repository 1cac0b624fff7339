// SPDX-License-Identifier: GPL-2.0-or-later
/* --remote: the stream is the stdin and stdout of "ssh HOST staprun --serve". */
#include <poll.h>
#include <signal.h>
#include "formats/greeting.h"
#include <stdint.h>
#include <sys/socket.h>

#include "lib/util/cleanup.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"
#include "translator/run/target.h"

#define DEFAULT_TIMEOUT_SECONDS 60
#define LONGEST_TIMEOUT_SECONDS 86400
#define CONNECT_SECONDS 30
#define LOGIN_SECONDS 120
#define MISSED_ANSWERS 4 /* fill the timeout */
#define PARTING_MILLISECONDS 2000
#define LONGEST_LOGIN_TEXT 65536
#define SSH_FAILED 255
#define NOT_FOUND 127
#define SET_STAPRUN "name it in SPILE_REMOTE_STAPRUN"

static int timeout_seconds(void)
{
	long seconds = strtol(getenv("SPILE_REMOTE_TIMEOUT") ?: "", NULL, 10);

	return seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS ? (int)seconds
								 : DEFAULT_TIMEOUT_SECONDS;
}

/*
 * ssh stays on the terminal, for its questions, but must outlast Ctrl-C to carry the last output.
 */
static void ignore_terminal_signals(void)
{
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
}

static string_list ssh_command(const struct target *target, bool may_ask)
{
	const char *staprun = getenv("SPILE_REMOTE_STAPRUN");
	int interval = (target->timeout_seconds + MISSED_ANSWERS - 1) / MISSED_ANSWERS;
	const char *const words[] = {
		"ssh",
		"-Tx",
		"-oClearAllForwardings=yes",
		"-oRemoteCommand=none",
		arena_printf("-oConnectTimeout=%d", CONNECT_SECONDS),
		arena_printf("-oServerAliveInterval=%d", interval),
		arena_printf("-oServerAliveCountMax=%d", MISSED_ANSWERS),
		may_ask ? "-oBatchMode=no" : "-oBatchMode=yes",
		"--",
		target->url,
		arena_printf("%s --serve", staprun && *staprun ? staprun : staprun_name()),
		NULL,
	};
	string_list command = { 0 };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		vector_push(&command, words[i]);
	return command;
}

static struct error *start_ssh(struct target *target, bool may_ask)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return error_from_errno("cannot make a socket for %s", target->url);

	AUTO_CLOSE int ours = ends[0], theirs = ends[1];
	struct command command = {
		.arguments = ssh_command(target, may_ask).items,
		.stream = &theirs,
		.prepare = ignore_terminal_signals,
	};
	struct error *error = process_start(&target->carrier, &command);

	if (!error)
		target->stream = take_fd(&ours);
	return error_advise(error, "--remote needs OpenSSH's client: install openssh-client");
}

static struct error *call(struct target *target)
{
	target->timeout_seconds = timeout_seconds();
	return start_ssh(target, false);
}

/* Returns its status, and what it printed as a quotation. */
static int end_ssh(struct target *target, struct buffer *quotation)
{
	AUTO_BUFFER struct buffer output = { 0 };

	shutdown(target->stream, SHUT_WR);
	process_end_within(&target->carrier, PARTING_MILLISECONDS, &output);
	cleanup_close(&target->stream);
	quote_lines(quotation, buffer_text(&output), SIZE_MAX);
	return target->carrier.status;
}

/* It reads no further than the greeting, since the rest is staprun's. NULL if none comes. */
static char *read_greeting(int stream, int milliseconds)
{
	AUTO_BUFFER struct buffer line = { 0 };
	struct pollfd request = { stream, POLLIN, 0 };
	char byte;

	for (size_t count = 0; count < LONGEST_LOGIN_TEXT; count++) {
		if (poll(&request, 1, milliseconds) <= 0 || read(stream, &byte, 1) != 1)
			break;
		if (byte != '\n')
			buffer_putc(&line, byte);
		else if (starts_with(buffer_text(&line), STREAM_GREETING " "))
			return arena_strdup(line.bytes + strlen(STREAM_GREETING " "));
		else
			buffer_free(&line);
	}
	return NULL;
}

/* The host's words go into paths here. */
static bool is_plain_word(const char *word)
{
	if (!word || !isalnum((unsigned char)*word))
		return false;
	while (isalnum((unsigned char)*word) || (*word && strchr("_.+~-", *word)))
		word++;
	return !*word;
}

static struct error *take_greeting(struct target *target, char *words)
{
	AUTO_BUFFER struct buffer quotation = { 0 };
	const char *version = strsep(&words, " ");

	target->release = strsep(&words, " ");
	target->machine = strsep(&words, " ");
	if (!strcmp(version, STREAM_VERSION) && is_plain_word(target->release) &&
	    is_plain_word(target->machine))
		return NULL;
	end_ssh(target, &quotation);
	return error_advise(
		error_new("%s: this stap cannot work with the staprun there", target->url),
		"install the same version of Spile on both machines");
}

static struct error *explain_silence(const struct target *target, int status, const char *quotation)
{
	if (status == SSH_FAILED)
		return error_advise(error_new("%s: cannot connect%s", target->url, quotation),
				    "see that 'ssh %s true' works", target->url);

	struct error *error = error_new("%s: staprun did not start%s", target->url, quotation);

	if (strstr(quotation, "CAP_SYS_MODULE") || strstr(quotation, "sudo:"))
		return error_advise(error,
				    "log in as root, or set SPILE_REMOTE_STAPRUN='sudo -n %s'",
				    staprun_name());
	if (status == NOT_FOUND)
		return error_advise(error, "install spile-runtime there, or " SET_STAPRUN);
	if (!strstr(quotation, "hint: "))
		return error_advise(error, "it must be Spile's and not SystemTap's; " SET_STAPRUN);
	return error;
}

/* Questions for the user come only in a second call, and so for one host at a time. */
static struct error *identify(struct target *target)
{
	for (bool may_ask = false;; may_ask = true) {
		AUTO_BUFFER struct buffer quotation = { 0 };
		char *words = read_greeting(target->stream, may_ask ? -1 : LOGIN_SECONDS * 1000);

		if (words)
			return take_greeting(target, words);

		int status = end_ssh(target, &quotation);
		const char *text = buffer_text(&quotation);

		if (may_ask || status != SSH_FAILED ||
		    !(strstr(text, "Permission denied") || strstr(text, "Host key verification")))
			return explain_silence(target, status, text);

		struct error *error = start_ssh(target, true);

		if (error)
			return error;
	}
}

static struct error *finish(struct target *target)
{
	AUTO_BUFFER struct buffer quotation = { 0 };

	if (end_ssh(target, &quotation) != SSH_FAILED)
		return NULL;
	return error_advise(
		error_new("%s: the connection was lost%s", target->url, buffer_text(&quotation)),
		"the module there unloads by itself within %d seconds", target->timeout_seconds);
}

const struct target_kind ssh_target = { .call = call, .identify = identify, .finish = finish };
