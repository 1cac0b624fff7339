// SPDX-License-Identifier: GPL-2.0-or-later
/* The socket addresses that system calls take, as text. */
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/un.h>

#include "syscall_text.h"

union address {
	sa_family_t family;
	struct sockaddr_in ipv4;
	struct sockaddr_in6 ipv6;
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

static void put_family(struct sp_writer *writer, sa_family_t family)
{
	char *start = writer->next;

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

static void put_socket_path(struct sp_writer *writer, const union address *start, u64 address,
			    u32 length)
{
	const size_t offset = offsetof(struct sockaddr_un, sun_path);
	bool is_abstract = !((const char *)start)[offset];

	length = min_t(u32, length - offset, UNIX_PATH_MAX);
	sp_put_text(writer, ", ");
	sp_put_quoted(writer, address + offset, is_abstract ? (s64)length : -1, length);
}

bool sp_put_socket_address(struct sp_writer *writer, u64 address, u32 length)
{
	union address copy;
	enum part last = FAMILY;

	if (!read_address(writer->c, &copy, address, length))
		return false;
	if (copy.family == AF_INET || copy.family == AF_INET6)
		last = copy.family == AF_INET ? PORT : SCOPE;
	for (enum part part = FAMILY; part <= last; part++) {
		sp_put_text(writer, part == FAMILY ? "{" : ", ");
		put_part(writer, &copy, part);
	}
	if (copy.family == AF_UNIX)
		put_socket_path(writer, &copy, address, length);
	sp_put_byte(writer, '}');
	return true;
}

sp_string sp_socket_address_part(struct sp_context *c, sp_long address, sp_long length,
				 sp_long part)
{
	struct sp_writer writer = sp_start_string(c);
	union address copy;

	if (read_address(c, &copy, address, length))
		put_part(&writer, &copy, part);
	return sp_finish_string(&writer);
}
