// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives a child process known IDs, limits, files and memory, and has it call ready(). */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <uchar.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROBED __attribute__((noipa))

static struct known {
	long size, resident, shared, text, data;
	unsigned char bytes[8];
	char16_t utf16[4];
	char32_t utf32[4];
	struct sockaddr_in address;
	char scratch[32];
} known = {
	.bytes = { 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88 },
	.utf16 = u"a\u00e9",
	.utf32 = U"b\u20ac",
};

static long must(long result)
{
	if (result < 0)
		err(1, "a call failed");
	return result;
}

PROBED static void ready(struct known *facts, const char *text)
{
	__asm__ volatile("" : : "r"(facts), "r"(text) : "memory");
}

PROBED static void show(long a, long b, long c, long d, long e, long f)
{
	dprintf(STDERR_FILENO, "%ld %ld %ld %ld %ld %ld\n", a, b, c, d, e, f);
}

static void on_signal(int number)
{
	(void)number;
}

static void set_limits(void)
{
	for (int resource = 0; resource <= RLIMIT_RTTIME; resource++) {
		rlim_t limit = resource == RLIMIT_NOFILE ? 200 : 1000000000 + resource;

		must(setrlimit(resource, &(struct rlimit){ limit, limit }));
	}
}

static void open_files(void)
{
	int ends[2];

	mkdir("/dev/shm/known", 0777);
	must(chdir("/dev/shm/known"));
	syscall(__NR_close_range, 3, ~0U, 0);
	must(dup2(must(open("file.txt", O_RDWR | O_CREAT, 0600)), 50));
	must(pipe(ends));
}

static void measure_memory(void)
{
	char text[128] = "";
	int fd = must(open("/proc/self/statm", O_RDONLY));

	must(read(fd, text, sizeof(text) - 1));
	close(fd);
	/* NOLINTNEXTLINE(cert-err34-c): the kernel's own numbers */
	sscanf(text, "%ld %ld %ld %ld %*d %ld", &known.size, &known.resident, &known.shared,
	       &known.text, &known.data);
}

static void become_known(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	must(setsid());
	must(setpriority(PRIO_PROCESS, 0, 5));
	set_limits();
	open_files();
	sigaddset(&action.sa_mask, SIGUSR2);
	must(sigaction(SIGUSR1, &action, NULL));
	must(sigprocmask(SIG_BLOCK, &action.sa_mask, NULL));
	known.address = (struct sockaddr_in){ AF_INET, htons(80), { htonl(0x7f000002) }, { 0 } };
	must(prctl(PR_SET_NAME, "known"));
	must(setresgid(11, 12, 13));
	must(setresuid(21, 22, 23));
	measure_memory();
}

int main(void)
{
	char text[] = "plain \"text\"";
	int status = 0;

	if (must(fork())) {
		must(wait(&status));
		return status != 0;
	}
	become_known();
	ready(&known, text);
	show(-1, 2, 3, 4, 5, 6);
	show(1, 2, 3, 4, 5, 6);
	return 0;
}
