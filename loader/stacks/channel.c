// SPDX-License-Identifier: GPL-2.0-or-later
/* The peer is not trusted, so every transfer has a deadline and every message a size limit. */
#include "loader/stacks/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "lib/util/cleanup.h"

#define MAX_MESSAGE_SIZE (1U << 30)

struct header {
	uint32_t type, size;
};

union attachment {
	struct cmsghdr header;
	char room[CMSG_SPACE(sizeof(int))];
};

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

void message_free(struct message *message)
{
	buffer_free(&message->payload);
	cleanup_close(&message->fd);
	*message = NO_MESSAGE;
}

/* Moves all the bytes, in the direction that `event` names. */
static bool transfer(const struct channel *channel, short event, struct msghdr *envelope)
{
	struct iovec *rest = envelope->msg_iov;
	struct msghdr plain = { .msg_iov = rest, .msg_iovlen = 1 };

	while (rest->iov_len) {
		struct pollfd request = { channel->fd, event, 0 };
		int wait = channel->deadline ? (channel->deadline - seconds_now()) * 1000 + 1 : -1;
		ssize_t count;

		if (channel->deadline && wait <= 0)
			return false;
		if (event == POLLIN)
			count = recvmsg(channel->fd, envelope, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
		else
			count = sendmsg(channel->fd, envelope, MSG_DONTWAIT | MSG_NOSIGNAL);
		if (count > 0) {
			rest->iov_base = (char *)rest->iov_base + count;
			rest->iov_len -= count;
			envelope = &plain;
		} else if (count == 0 || errno != EAGAIN) {
			return false;
		} else {
			poll(&request, 1, wait);
		}
	}
	return true;
}

static bool transfer_bytes(const struct channel *channel, short event, void *bytes, size_t size)
{
	struct iovec all = { bytes, size };

	return transfer(channel, event, &(struct msghdr){ .msg_iov = &all, .msg_iovlen = 1 });
}

bool channel_send(const struct channel *channel, uint32_t type, const void *payload, size_t size,
		  int fd)
{
	struct header header = { type, size };
	struct iovec part = { &header, sizeof(header) };
	union attachment attachment = { .room = { 0 } };
	struct msghdr envelope = { .msg_iov = &part, .msg_iovlen = 1 };

	if (fd >= 0) {
		attachment.header.cmsg_len = CMSG_LEN(sizeof(fd));
		attachment.header.cmsg_level = SOL_SOCKET;
		attachment.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&attachment.header), &fd, sizeof(fd));
		envelope.msg_control = &attachment;
		envelope.msg_controllen = sizeof(attachment);
	}
	return size <= MAX_MESSAGE_SIZE && transfer(channel, POLLOUT, &envelope) &&
	       transfer_bytes(channel, POLLOUT, (void *)payload, size);
}

bool channel_receive(const struct channel *channel, struct message *message)
{
	struct header header;
	struct iovec part = { &header, sizeof(header) };
	union attachment attachment = { .room = { 0 } };
	/* With no padding, there is room for one descriptor, and the kernel closes any others. */
	struct msghdr envelope = { .msg_iov = &part,
				   .msg_iovlen = 1,
				   .msg_control = &attachment,
				   .msg_controllen = CMSG_LEN(sizeof(int)) };
	bool has_header = transfer(channel, POLLIN, &envelope);

	message_free(message);
	if (attachment.header.cmsg_type == SCM_RIGHTS)
		memcpy(&message->fd, CMSG_DATA(&attachment.header), sizeof(message->fd));
	if (!has_header || header.size > MAX_MESSAGE_SIZE ||
	    !transfer_bytes(channel, POLLIN, buffer_reserve(&message->payload, header.size),
			    header.size))
		return false;
	message->type = header.type;
	buffer_resize(&message->payload, header.size);
	return true;
}
