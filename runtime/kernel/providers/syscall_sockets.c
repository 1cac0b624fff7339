// SPDX-License-Identifier: GPL-2.0-or-later
/* The socket addresses that system calls take, as text. */
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/un.h>
#include <uapi/linux/if_packet.h>
#include <uapi/linux/netlink.h>

#include "syscall_text.h"
#include "../arch/syscall_layout.h"

#define MAX_LENGTH sizeof(struct __kernel_sockaddr_storage)

union address {
	sa_family_t family;
	struct sockaddr_in ipv4;
	struct sockaddr_in6 ipv6;
	struct sockaddr_nl netlink;
	struct sockaddr_ll packet;
};

/* What __socket_address_part() can give, in the order of its numbers. */
enum part {
	FAMILY,
	HOST,
	PORT,
	FLOW,
	SCOPE
};

static bool read_address(struct sp_context *c, union address *to, u64 address, u32 length)
{
	memset(to, 0, sizeof(*to));
	return length >= sizeof(to->family) &&
	       sp_read_user(c, to, address, min_t(u32, length, sizeof(*to)));
}

/* Whether the family has a decoder here, and the kernel accepts that length for it. */
static bool is_complete(sa_family_t family, u32 length)
{
	static const u8 minimum[] = {
		[AF_UNIX] = offsetof(struct sockaddr_un, sun_path) + 1,
		[AF_INET] = sizeof(struct sockaddr_in),
		[AF_INET6] = offsetof(struct sockaddr_in6, sin6_scope_id),
		[AF_NETLINK] = sizeof(struct sockaddr_nl),
		[AF_PACKET] = sizeof(struct sockaddr_ll),
	};

	return LOOK_UP(minimum, family) && length >= LOOK_UP(minimum, family) &&
	       length <= MAX_LENGTH;
}

static void put_family(struct sp_writer *writer, sa_family_t family)
{
	char *start = writer->next;

	if (family == AF_UNIX) {
		sp_put_text(writer, "AF_UNIX");
		return;
	}
	/* socket() takes a protocol family, whose name differs in its first letter alone. */
	sp_put_constant(writer, SP_FORMAT_FAMILY, family);
	if (writer->next > start && *start == 'P')
		*start = 'A';
}

static void put_part(struct sp_writer *writer, const union address *address, enum part part)
{
	bool is_ipv6 = address->family == AF_INET6;
	char host[sizeof("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255")];

	if (part == FAMILY)
		put_family(writer, address->family);
	if (!is_ipv6 && address->family != AF_INET)
		return;
	if (part == HOST && is_ipv6)
		sp_put(writer, host,
		       scnprintf(host, sizeof(host), "%pI6", &address->ipv6.sin6_addr));
	else if (part == HOST)
		sp_put(writer, host,
		       scnprintf(host, sizeof(host), "%pI4", &address->ipv4.sin_addr));
	else if (part == PORT)
		sp_put_number(writer, "%d", ntohs(address->ipv4.sin_port));
	else if (part == FLOW && is_ipv6)
		sp_put_number(writer, "%d", ntohl(address->ipv6.sin6_flowinfo));
	else if (part == SCOPE && is_ipv6)
		sp_put_number(writer, "%d", address->ipv6.sin6_scope_id);
}

/* An abstract name starts with a NUL, and may hold more of them. */
static void put_socket_path(struct sp_writer *writer, u64 address, u32 length)
{
	const size_t offset = offsetof(struct sockaddr_un, sun_path);
	char *mark = writer->c->scratch, path[UNIX_PATH_MAX];

	length = min_t(u32, length - offset, sizeof(path));
	if (!sp_read_user(writer->c, path, address + offset, length)) {
		sp_put_text(writer, "...");
		return;
	}
	if (path[0])
		length = strnlen(path, length);
	sp_put_string(writer, sp_text_strn(writer->c, SP_BYTES(path, length), 0, true));
	writer->c->scratch = mark;
}

static void put_members(struct sp_writer *writer, const union address *copy)
{
	const struct sockaddr_ll *link = &copy->packet;

	if (copy->family == AF_NETLINK) {
		sp_put_format(writer, "pid=%d, groups=%08x",
			      SP_VALUES({ .number = copy->netlink.nl_pid },
					{ .number = copy->netlink.nl_groups }));
	} else if (copy->family == AF_PACKET) {
		u64 hardware;

		memcpy(&hardware, link->sll_addr, sizeof(hardware));
		sp_put_format(
			writer, "proto=%d, ind=%d, hatype=%d, pkttype=%d, halen=%d, addr=%p",
			SP_VALUES({ .number = link->sll_protocol }, { .number = link->sll_ifindex },
				  { .number = link->sll_hatype }, { .number = link->sll_pkttype },
				  { .number = link->sll_halen }, { .number = hardware }));
	} else {
		put_part(writer, copy, HOST);
		sp_put_text(writer, ", ");
		put_part(writer, copy, PORT);
	}
}

bool sp_put_socket_address(struct sp_writer *writer, u64 address, u32 length)
{
	union address copy;

	if (length < sizeof(copy.family)) {
		sp_put_number(writer, "{unknown sockaddr with salen=%d}", length);
		return true;
	}
	if (!read_address(writer->c, &copy, address, length))
		return false;
	if (!is_complete(copy.family, length)) {
		sp_put_format(writer, "{unknown sockaddr with sa=%d, salen=%d}",
			      SP_VALUES({ .number = copy.family },
					{ .number = min_t(u32, length, MAX_LENGTH) }));
		return true;
	}
	sp_put_byte(writer, '{');
	put_family(writer, copy.family);
	sp_put_text(writer, ", ");
	if (copy.family == AF_UNIX)
		put_socket_path(writer, address, length);
	else
		put_members(writer, &copy);
	sp_put_byte(writer, '}');
	return true;
}

sp_string sp_socket_address_part(struct sp_context *c, sp_long address, sp_long length,
				 sp_long part)
{
	struct sp_writer writer = sp_start_string(c);
	union address copy;

	if (read_address(c, &copy, address, length) &&
	    (part == FAMILY || is_complete(copy.family, length)))
		put_part(&writer, &copy, part);
	return sp_finish_string(&writer);
}
