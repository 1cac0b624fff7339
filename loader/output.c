// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <time.h>

#include "lib/util/cleanup.h"

static char *next_file_name(const struct output *output)
{
	const char *pattern = output->options->output_path;
	char expanded[PATH_MAX];
	time_t now = time(NULL);
	struct tm local;

	if (strchr(pattern, '%') &&
	    strftime(expanded, sizeof(expanded), pattern, localtime_r(&now, &local)))
		pattern = expanded;
	if (output->options->file_size || output->files_opened)
		return must_printf("%s.%ld", pattern, output->files_opened);
	return must_strdup(pattern);
}

static void remove_oldest_file(struct output *output)
{
	unlink(output->file_names.bytes);
	buffer_remove(&output->file_names, 0, strlen(output->file_names.bytes) + 1);
}

static struct error *open_next_file(struct output *output)
{
	AUTO_FREE char *name = next_file_name(output);
	long limit = output->options->file_count;

	cleanup_close(&output->fd);
	output->fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
	if (output->fd < 0)
		return error_advise(error_from_errno("cannot write '%s'", name),
				    "give -o a file in a folder that exists and can be written");
	output->file_bytes = 0;
	output->files_opened++;
	if (limit)
		buffer_append(&output->file_names, name, strlen(name) + 1);
	if (limit && output->files_opened > limit)
		remove_oldest_file(output);
	return NULL;
}

struct error *output_open(struct output *output, const struct run_options *options)
{
	output->options = options;
	output->fd = options->output_path ? -1 : STDOUT_FILENO;
	return options->output_path ? open_next_file(output) : NULL;
}

/* How many of the bytes belong in the current file: whole lines, unless one fills a file. */
static size_t fitting(const struct output *output, const char *bytes, size_t size)
{
	uint64_t room = output->options->file_size - output->file_bytes;

	if (!output->options->file_size || size <= room)
		return size;

	const char *newline = memrchr(bytes, '\n', room);

	if (newline)
		return newline + 1 - bytes;
	return output->file_bytes ? 0 : room;
}

static size_t write_some(struct output *output, const char *bytes, size_t size)
{
	size_t part = fitting(output, bytes, size);
	ssize_t count;

	if (!part) {
		output->failure = open_next_file(output);
		return 0;
	}
	count = write(output->fd, bytes, part);
	if (count >= 0) {
		output->file_bytes += count;
		return count;
	}
	if (errno == EAGAIN)
		poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
	else if (errno != EINTR)
		output->failure = error_from_errno("cannot write the script's output");
	return 0;
}

void output_flush(struct output *output)
{
	const struct buffer *pending = &output->pending;
	size_t done = 0;

	while (done < pending->length && !output->failure)
		done += write_some(output, pending->bytes + done, pending->length - done);
	output->lost_bytes += pending->length - done;
	for (; done < pending->length; done++)
		output->lost_lines += pending->bytes[done] == '\n';
	buffer_resize(&output->pending, 0);
}

void output_switch(struct output *output)
{
	output_flush(output);
	if (output->files_opened && !output->failure)
		output->failure = open_next_file(output);
}

bool output_close(struct output *output)
{
	output_flush(output);
	if (output->files_opened && output->fd >= 0 && close(output->fd) && !output->failure)
		output->failure = error_from_errno("cannot write the script's output");

	bool is_written = !output->failure;

	/* A reader that ends early, as in "stap | head", has all that it wanted. */
	if (!is_written && output->failure->code != EPIPE)
		error_report(error_advise(
			error_new("%s; %" PRIu64 " lines of output (%" PRIu64 " bytes) were lost",
				  output->failure->message, output->lost_lines, output->lost_bytes),
			"make room, or write elsewhere with -o FILE"));
	error_free(output->failure);
	buffer_free(&output->pending);
	buffer_free(&output->file_names);
	return is_written;
}
