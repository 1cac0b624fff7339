// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes system calls with known arguments, between two calls of getppid() that mark them. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <linux/vm_sockets.h>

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
	sink = syscall(SYS_pipe2, ends, 0);
}

static long fork_plainly(void)
{
#ifdef SYS_fork
	return syscall(SYS_fork);
#else
	return fork();
#endif
}

static void use_the_rest(void)
{
	struct sockaddr_in address = { AF_INET, htons(8000), { htonl(INADDR_LOOPBACK) }, { 0 } };
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, IPPROTO_UDP), status;

	sink = bind(fd, (struct sockaddr *)&address, sizeof(address));
	sink = (long)mmap((void *)0x10000000, PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	nanosleep(&(struct timespec){ 0, 1000 }, NULL);
	sink = shmget(77, PAGE, IPC_EXCL | 0600);
	sink = syscall(UNKNOWN_CALL, 1, 2, 3, 4, 5, 6);
	if (!fork_plainly())
		_exit(5);
	syscall(SYS_wait4, -1, &status, WUNTRACED, NULL);
}

static void handle(int signal)
{
	sink = signal;
}

static void pass_structures(void)
{
	struct sigaction action = { .sa_handler = handle, .sa_flags = SA_RESTART };

	sigaddset(&action.sa_mask, SIGHUP);
	sigaction(SIGUSR1, &action, NULL);
	signal(SIGUSR2, SIG_IGN);
	sigaltstack(&(stack_t){ (void *)0x10000000, SS_DISABLE, PAGE }, NULL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 1 });
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 900, 5 } }, NULL);
	utimensat(AT_FDCWD, "data", (struct timespec[]){ { 7, 8 }, { 0, UTIME_OMIT } }, 0);
	syscall(SYS_mknodat, AT_FDCWD, "data", S_IFIFO | 0600, 0);
	prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
}

/* Sends itself three datagrams, and returns how many arrive. */
static int send_to_self(void)
{
	struct sockaddr_in address = { AF_INET, htons(8001), { htonl(INADDR_LOOPBACK) }, { 0 } };
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0), count = 0;
	char bytes[3] = "";

	if (bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return -1;
	for (size_t size = 1; size <= sizeof(bytes); size++) {
		sendto(fd, bytes, size, 0, (struct sockaddr *)&address, sizeof(address));
		/* The kernel may leave the delivery to ksoftirqd. */
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 2000);
		count += recv(fd, bytes, sizeof(bytes), 0) > 0;
	}
	return count;
}

/* Sends itself five bytes through the vsock_loopback module. */
static int send_through_module(void)
{
	struct sockaddr_vm address = { AF_VSOCK, .svm_port = 8002, .svm_cid = VMADDR_CID_LOCAL };
	int server = socket(AF_VSOCK, SOCK_STREAM, 0), client = socket(AF_VSOCK, SOCK_STREAM, 0);
	char bytes[5] = "";

	return bind(server, (struct sockaddr *)&address, sizeof(address)) || listen(server, 1) ||
	       connect(client, (struct sockaddr *)&address, sizeof(address)) ||
	       write(client, bytes, sizeof(bytes)) < 0 ||
	       read(accept(server, NULL, NULL), bytes, sizeof(bytes)) < 0;
}

int main(int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], "datagrams") == 0)
		return printf("%d arrived\n", send_to_self()) < 0;
	if (argc > 1 && strcmp(argv[1], "vsock") == 0)
		return send_through_module();
	sink = getppid();
	use_files();
	use_the_rest();
	pass_structures();
	sink = getppid();
	return 0;
}
