// SPDX-License-Identifier: GPL-2.0-or-later
/* Known traffic on the loopback device or, given "device", on a tap device and a bridge. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <linux/if_tun.h>
#include <linux/sockios.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static char text[100];

static long must(long result)
{
	if (result < 0)
		err(1, "a call failed");
	return result;
}

static int bound(int type, const char *host, const char *port, struct addrinfo **address)
{
	if (getaddrinfo(host, port, &(struct addrinfo){ .ai_flags = AI_NUMERICHOST }, address))
		errx(1, "%s is no address", host);

	int fd = must(socket((*address)->ai_family, type, 0));

	must(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)));
	must(bind(fd, (*address)->ai_addr, (*address)->ai_addrlen));
	return fd;
}

static void converse(int type, const char *client_host, const char *server_host)
{
	struct addrinfo *address;
	int client = bound(type, client_host, "4001", &address);
	int server = bound(type, server_host, "4002", &address);

	if (type == SOCK_STREAM) {
		must(listen(server, 1));
		must(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int)));
	}
	must(connect(client, address->ai_addr, address->ai_addrlen));

	int receiver = type == SOCK_STREAM ? must(accept(server, NULL, NULL)) : must(dup(server));

	must(send(client, text, 11, 0));
	must(read(receiver, text, sizeof(text)));
	if (type == SOCK_STREAM)
		must(write(receiver, text, 11));
	must(connect(client, &(struct sockaddr){ .sa_family = AF_UNSPEC },
		     sizeof(struct sockaddr)));
	close(client);
	close(receiver);
	close(server);
}

static void configure(int fd, unsigned long request, const char *name, struct ifreq settings)
{
	strncpy(settings.ifr_name, name, sizeof(settings.ifr_name) - 1);
	must(ioctl(fd, request, &settings));
}

static void use_device(void)
{
	static const char arp_request[] = "\xff\xff\xff\xff\xff\xff\2\0\0\0\0\x09\x08\x06"
					  "\0\1\x08\0\6\4\0\1\2\0\0\0\0\x09\x0a\0\0\x09"
					  "\0\0\0\0\0\0\x0a\0\0\1";
	static const char spanning_tree[] = "\1\x80\xc2\0\0\0\2\0\0\0\0\x09\0\x26\x42\x42\3"
					    "\0\0\0\0\1\x80\0\2\0\0\0\0\7\0\0\0\x13"
					    "\x90\0\2\0\0\0\0\x09\x80\1\1\0\x14\0\2\0\x0f\0";
	int control = must(socket(AF_INET, SOCK_DGRAM, 0));
	int tap = must(open("/dev/net/tun", O_RDWR));

	configure(tap, TUNSETIFF, "tap7", (struct ifreq){ .ifr_flags = IFF_TAP | IFF_NO_PI });
	configure(control, SIOCSIFMTU, "tap7", (struct ifreq){ .ifr_mtu = 1000 });
	configure(control, SIOCSIFHWADDR, "tap7",
		  (struct ifreq){ .ifr_hwaddr = { ARPHRD_ETHER, "\2\0\0\0\0\xab" } });
	configure(control, SIOCSIFFLAGS, "tap7", (struct ifreq){ .ifr_flags = IFF_UP });
	must(write(tap, arp_request, sizeof(arp_request) - 1));
	must(ioctl(control, SIOCBRADDBR, "bridge7"));
	configure(control, SIOCBRADDIF, "bridge7",
		  (struct ifreq){ .ifr_ifindex = if_nametoindex("tap7") });
	configure(control, SIOCSIFFLAGS, "bridge7", (struct ifreq){ .ifr_flags = IFF_UP });
	must(write(tap, spanning_tree, sizeof(spanning_tree) - 1));
	close(tap);
	configure(control, SIOCSIFFLAGS, "bridge7", (struct ifreq){ 0 });
	must(ioctl(control, SIOCBRDELBR, "bridge7"));
}

int main(int count, char **arguments)
{
	if (count > 1 && !strcmp(arguments[1], "device")) {
		use_device();
		return 0;
	}
	converse(SOCK_STREAM, "127.0.0.1", "127.0.0.2");
	converse(SOCK_STREAM, "::1", "::1");
	converse(SOCK_DGRAM, "127.0.0.1", "127.0.0.2");
	converse(SOCK_DGRAM, "::1", "::1");
	return 0;
}
