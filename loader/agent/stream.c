// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/agent/stream.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/file.h"

static int input_fd = -1, output_fd = -1;
static bool is_device;
static atomic_size_t bytes_read;
static pthread_mutex_t output_mutex = PTHREAD_MUTEX_INITIALIZER;

void stream_open(int input, int output)
{
	struct stat status;

	is_device = !fstat(input, &status) && S_ISCHR(status.st_mode);
	input_fd = input;
	output_fd = output;
}

/*
 * A virtio console port must not be polled while another thread reads it. poll() dequeues the new
 * buffer, so the interrupt finds no work and never wakes the reader. No hangup needs to be seen
 * there, since a guest is shut down with its front end.
 */
int stream_hangup_fd(void)
{
	return is_device ? -1 : input_fd;
}

size_t stream_arrivals(void)
{
	int waiting = 0;

	ioctl(input_fd, FIONREAD, &waiting);
	return bytes_read + waiting;
}

void record_append(struct buffer *records, sp_u32 type, const void *payload, size_t size)
{
	static const char padding[sizeof(struct sp_record)];
	struct sp_record header = { .size = size, .type = type };

	buffer_append(records, &header, sizeof(header));
	buffer_append(records, payload, size);
	buffer_append(records, padding, SP_RECORD_SPAN(size) - sizeof(header) - size);
}

void stream_forward(const void *records, size_t size)
{
	pthread_mutex_lock(&output_mutex);
	if (!write_all(output_fd, records, size))
		_exit(1);
	pthread_mutex_unlock(&output_mutex);
}

void stream_send(sp_u32 type, const void *payload, size_t size)
{
	AUTO_BUFFER struct buffer record = { 0 };

	record_append(&record, type, payload, size);
	stream_forward(record.bytes, record.length);
}

void stream_send_error(struct error *error)
{
	AUTO_BUFFER struct buffer fields = { 0 };

	buffer_append(&fields, error->message, strlen(error->message) + 1);
	buffer_puts(&fields, error->remedy ? error->remedy : "");
	stream_send(STREAM_FAILED, fields.bytes, fields.length + 1);
	error_free(error);
}

void stream_seal(void)
{
	pthread_mutex_lock(&output_mutex);
}

/* Never reads ahead: what follows may be for another process. */
static bool receive_exactly(struct buffer *storage, size_t size)
{
	while (size) {
		ssize_t count = read(input_fd, buffer_reserve(storage, size), size);

		if (count < 0 && errno == EINTR)
			continue;
		if (count <= 0)
			return false;
		buffer_resize(storage, storage->length + count);
		bytes_read += count;
		size -= count;
	}
	return true;
}

struct sp_record *stream_receive(struct buffer *storage)
{
	struct sp_record header;

	buffer_resize(storage, 0);
	if (!receive_exactly(storage, sizeof(header)))
		return NULL;
	memcpy(&header, storage->bytes, sizeof(header));
	if (!receive_exactly(storage, SP_RECORD_SPAN(header.size) - sizeof(header)))
		return NULL;
	return (struct sp_record *)storage->bytes;
}
