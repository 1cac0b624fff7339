// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the kernel do things with known values, of the kind that its one argument names. */
#include <err.h>
#include <fcntl.h>
#include <pty.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096L
#define FIXED_ADDRESS ((char *)0x123450000)

static long must(long result)
{
	if (result < 0)
		err(1, "a call failed");
	return result;
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	must(sched_setaffinity(0, sizeof(set), &set));
}

static void tasks(void)
{
	move_to(0);
	must(nice(3));

	pid_t child = must(fork());

	if (!child) {
		prctl(PR_SET_NAME, "napper");
		usleep(50000);
		move_to(1);
		execl("/missing", "missing", NULL);
		execl("/bin/sh", "sh", "-c", "exit 7", NULL);
	}
	must(waitpid(child, NULL, 0));
}

static void on_signal(int number)
{
	(void)number;
}

/* The handler's frame cannot be written. */
static void fail_to_take_signal(void)
{
	stack_t stack = { .ss_sp = FIXED_ADDRESS, .ss_size = 16 * PAGE };

	must(prctl(PR_SET_DUMPABLE, 0));
	must(sigaltstack(&stack, NULL));
	must(sigaction(SIGHUP,
		       &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK },
		       NULL));
	raise(SIGHUP);
	_exit(1);
}

static void signals(void)
{
	struct sigaction action = { .sa_handler = on_signal };
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2 };
	sigset_t pending;
	timer_t timer;

	sigaddset(&action.sa_mask, SIGUSR2);
	must(sigaction(SIGUSR1, &action, NULL));
	must(sigprocmask(SIG_BLOCK, &action.sa_mask, NULL));
	must(kill(getpid(), SIGUSR1));
	must(syscall(SYS_tkill, gettid(), SIGUSR1));
	must(tgkill(getpid(), gettid(), SIGWINCH));
	must(timer_create(CLOCK_MONOTONIC, &event, &timer));
	must(timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1 }, NULL));
	do
		must(sigpending(&pending));
	while (!sigismember(&pending, SIGUSR2));
	if (!must(fork()))
		fail_to_take_signal();
	must(wait(NULL));
}

/* ramfs leaves nearly everything to the generic code. */
static void use_generic_files(void)
{
	char text[5] = "";

	mkdir("/dev/shm/ram", 0700);
	must(mount("ramfs", "/dev/shm/ram", "ramfs", 0, NULL));

	int fd = must(open("/dev/shm/ram/events.txt", O_RDWR | O_CREAT, 0600));

	must(write(fd, text, 5));
	must(lseek(fd, -3, SEEK_END));
	must(read(fd, text, 2));
	must((long)mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0));
	must(umount2("/dev/shm/ram", MNT_DETACH));
}

static void files(void)
{
	char text[100] = "0123456789";
	struct iovec pieces[] = { { text, 3 }, { text, 4 } };
	int fd = must(open("/dev/shm/events.txt", O_RDWR | O_CREAT | O_TRUNC, 0600));
	int write_only = must(open("/dev/shm/events.txt", O_WRONLY));

	must(write(fd, text, 10));
	must(writev(fd, pieces, 2));
	must(lseek(fd, 0, SEEK_SET));
	must(readv(fd, pieces, 2));
	must(read(fd, text, sizeof(text)));
	if (read(write_only, text, 1) >= 0)
		errx(1, "a write-only file was read");
	must(unlink("/dev/shm/events.txt"));
	use_generic_files();
}

static void memory(void)
{
	volatile char *pages = mmap(FIXED_ADDRESS, 3 * PAGE, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	must((long)pages);
	pages[0] = pages[PAGE + 5];
	pages[PAGE + 7] = 1;
	must(munmap(FIXED_ADDRESS, 3 * PAGE));
	must((long)sbrk(77 * PAGE));
	/* The kernel copies the name, after "memfd:", into an allocation of 37 bytes. */
	must(close(must(memfd_create("thirty characters in this name", 0))));
}

static void terminal(void)
{
	char line[16];
	int master, slave;

	must(openpty(&master, &slave, NULL, NULL, &(struct winsize){ 24, 80, 0, 0 }));
	must(ioctl(master, TIOCSWINSZ, &(struct winsize){ 50, 132, 0, 0 }));
	must(write(master, "typed\n", 6));
	must(poll(&(struct pollfd){ slave, POLLIN, 0 }, 1, -1));
	must(read(slave, line, sizeof(line)));
	must(close(slave));
}

int main(int count, char **arguments)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = {
		{ "tasks", tasks },   { "signals", signals },	{ "files", files },
		{ "memory", memory }, { "terminal", terminal },
	};

	for (size_t i = 0; count == 2 && i < sizeof(kinds) / sizeof(*kinds); i++) {
		if (!strcmp(arguments[1], kinds[i].name)) {
			kinds[i].run();
			return 0;
		}
	}
	errx(2, "name a kind of event");
}
