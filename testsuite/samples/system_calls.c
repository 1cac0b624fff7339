// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes system calls with known arguments, between two calls of getppid() that mark them. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FAR_OFFSET 0x100000002
#define PAGE 4096
#define UNKNOWN_CALL 999

/* Far enough from everything else that nothing has brought its page in. */
static const struct {
	char before[32 * PAGE], path[16], after[32 * PAGE];
} untouched = { "-", "/no/such/file", "-" };

static volatile long sink;

static void use_files(void)
{
	int fd = open("data", O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0640), ends[2];
	char bytes[4];

	sink = write(fd, "a\"b\n", 4);
	sink = pread(fd, bytes, sizeof(bytes), FAR_OFFSET);
	sink = access(untouched.path, R_OK | W_OK);
	sink = syscall(SYS_chdir, 8);
	close(fd);
	sink = pipe(ends);
}

static void use_the_rest(void)
{
	struct sockaddr_in address = { AF_INET, htons(8000), { htonl(INADDR_LOOPBACK) }, { 0 } };
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, IPPROTO_UDP), status;

	sink = bind(fd, (struct sockaddr *)&address, sizeof(address));
	sink = (long)mmap((void *)0x10000000, PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	nanosleep(&(struct timespec){ 0, 1000 }, NULL);
	shmget(77, PAGE, 0);
	syscall(UNKNOWN_CALL, 1, 2, 3, 4, 5, 6);
	if (!syscall(SYS_fork))
		_exit(5);
	syscall(SYS_wait4, -1, &status, WUNTRACED, NULL);
}

int main(void)
{
	sink = getppid();
	use_files();
	use_the_rest();
	sink = getppid();
	return 0;
}
