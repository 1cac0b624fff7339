// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * spile-guest: runs a shell command in a guest like that of "stap --vm", for tests and benchmarks.
 *
 *   spile-guest [-i] [-n] RELEASE COMMAND
 *     -i  pass stdin on
 *     -n  count instructions: one CPU, whose clock advances a nanosecond for each
 *
 * $SPILE_TEST_SYSROOT is as --sysroot.
 * The command's stdout and stderr become stdout. The status is the command's, or 125.
 */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util/cache.h"
#include "lib/util/file.h"
#include "translator/run/foreign.h"
#include "translator/run/guest.h"

#define GUEST_FAILED 125
#define READ_SIZE 65536

/* The stream cannot be closed from the guest, so the status marks its end. */
#define TRAILER_START "\377\376exit"
#define TRAILER_SIZE (sizeof(TRAILER_START) - 1 + 3)
#define WRAPPER "bash -c \"$0\" 2>&1 %s; printf '" TRAILER_START "%%03d' $?"

/* Writes what cannot be part of the trailer. Returns the status once that is whole, or else -1. */
static int pass_on(struct buffer *pending)
{
	size_t tail = pending->length < TRAILER_SIZE ? pending->length : TRAILER_SIZE;
	const char *end = pending->bytes + pending->length;
	const char *trailer = memrchr(end - tail, TRAILER_START[0], tail);
	size_t plain = (trailer ? trailer : end) - pending->bytes;

	if (!write_all(STDOUT_FILENO, pending->bytes, plain))
		return GUEST_FAILED;
	buffer_remove(pending, 0, plain);
	if (pending->length != TRAILER_SIZE ||
	    memcmp(pending->bytes, TRAILER_START, strlen(TRAILER_START)) != 0)
		return -1;
	return (int)strtol(pending->bytes + strlen(TRAILER_START), NULL, 10);
}

static int relay(int stream, bool passes_input)
{
	struct pollfd sources[] = { { stream, POLLIN, 0 },
				    { passes_input ? STDIN_FILENO : -1, POLLIN, 0 } };
	AUTO_BUFFER struct buffer pending = { 0 };
	static char bytes[READ_SIZE];
	int status = -1;

	while (status < 0 && poll(sources, COUNT_OF(sources), -1) > 0) {
		bool is_input = sources[0].revents == 0;
		ssize_t count = read(sources[is_input].fd, bytes, sizeof(bytes));

		if (count <= 0)
			return GUEST_FAILED;
		if (is_input) {
			write_all(stream, bytes, count);
		} else {
			buffer_append(&pending, bytes, count);
			status = pass_on(&pending);
		}
	}
	return status < 0 ? GUEST_FAILED : status;
}

int main(int count, char **arguments)
{
	struct session session = { .options.vm = true };
	struct guest_job job = { 0 };
	struct guest guest;
	bool passes_input = false, is_misused = false;

	for (int option; (option = getopt(count, arguments, "+in")) >= 0;) {
		passes_input |= option == 'i';
		job.counts_instructions |= option == 'n';
		is_misused |= option == '?';
	}
	if (is_misused || count - optind != 2) {
		error_report(error_new("usage: spile-guest [-i] [-n] RELEASE COMMAND"));
		return GUEST_FAILED;
	}
	session.options.release = arguments[optind];
	session.options.sysroot = getenv("SPILE_TEST_SYSROOT");
	if (error_report(kernel_select(&session) ?: guest_helper(&session, HELPER_INIT, &job.init)))
		return GUEST_FAILED;
	job.kernel = session.kernel;
	if (cache_folder())
		vector_push(&job.scratch_folders, cache_folder());
	vector_push(&job.command, "sh");
	vector_push(&job.command, "-c");
	vector_push(&job.command, arena_printf(WRAPPER, passes_input ? "" : "</dev/null"));
	vector_push(&job.command, arguments[optind + 1]);
	if (error_report(guest_start(&guest, &job)))
		return GUEST_FAILED;

	int status = relay(guest.stream, passes_input);

	return error_report(guest_stop(&guest)) ? GUEST_FAILED : status;
}
