// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes the system calls that a file lists, one on each line: a name or number, and its arguments.
 * The rest of a line, from a tab on, is ignored. It is meant for a throwaway guest.
 *
 * An argument is a number, or data whose address is passed: "text" with \xHH escapes, or fields in
 * braces, each of them a long or, after b, h, i or q, of 1, 2, 4 or 8 bytes. The data of argument N
 * is at DATA + N * PAGE. Arguments beyond the sixth are only placed there.
 *
 * The calls run in unprivileged children, each after close(-LINE_MARK - line) with lines counted
 * from 1. A child that dies or blocks is replaced by one that starts at the next line.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define DATA ((char *)0x10000000)
#define PAGE 4096
#define MAX_ARGUMENTS 8
#define MAX_LINES 65536
#define LINE_MARK 1000000
#define NOBODY 65534
#define POLL_NS 50000000

static const struct {
	const char *name;
	long number;
} numbers[] = {
#ifdef SYSCALL_NUMBERS /* the linter has none */
#include SYSCALL_NUMBERS
#else
	{ "read", SYS_read },
#endif
};

static char *lines[MAX_LINES];
static int line_count;
static sigset_t child_signal;
static volatile int *started; /* how many lines; shared with the children */

static long number_of(const char *name)
{
	for (size_t i = 0; i < sizeof(numbers) / sizeof(numbers[0]); i++)
		if (strcmp(numbers[i].name, name) == 0)
			return numbers[i].number;
	return strtol(name, NULL, 0) ?: -1;
}

static void place_text(char *to, char *text)
{
	for (; *text != '"'; to++)
		/* NOLINTNEXTLINE(cert-err34-c): two digits cannot overflow */
		if (sscanf(text, "\\x%2hhx", to) == 1)
			text += strlen("\\xHH");
		else
			*to = *text++;
}

static void place_fields(char *to, char *text)
{
	static const char sizes[] = "bhiq";

	while (*text++ != '}') {
		const char *letter = strchr(sizes, *text);
		size_t size = letter ? 1U << (letter - sizes) : sizeof(long);
		unsigned long long value = strtoull(text + !!letter, &text, 0);

		to = mempcpy(to, &value, size);
	}
}

static void play(int index)
{
	long number = number_of(strtok(lines[index], " ")), args[MAX_ARGUMENTS] = { 0 };
	char *word;

	for (int i = 0; i < MAX_ARGUMENTS && (word = strtok(NULL, " ")); i++) {
		char *data = DATA + i * PAGE;

		args[i] = (long)memset(data, 0, PAGE);
		if (*word == '"')
			place_text(data, word + 1);
		else if (*word == '{')
			place_fields(data, word);
		else
			args[i] = (long)strtoull(word, NULL, 0);
	}
	close(-LINE_MARK - (index + 1));
	*started = index + 1;
	syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}

/* A child makes only one kind of call, so what that breaks does not affect other kinds. */
static void run_child(void)
{
	long self = syscall(SYS_gettid);
	int index = *started;
	char *kind = strndup(lines[index], strcspn(lines[index], " ") + 1);

	if (setsid() < 0 || setgid(NOBODY) || setuid(NOBODY) || prctl(PR_SET_NAME, "every call"))
		err(1, "cannot drop privileges");
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		close(fd);
	do
		play(index++);
	while (syscall(SYS_gettid) == self && index < line_count &&
	       strncmp(lines[index], kind, strlen(kind)) == 0);
	syscall(SYS_exit, 0);
}

static int is_blocked(pid_t child)
{
	char path[32], state = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", child);
	file = fopen(path, "r");
	if (!file || fscanf(file, "%*[^)]) %c", &state) != 1)
		err(1, "%s", path);
	fclose(file);
	return strchr("STt", state) != NULL;
}

static void supervise(void)
{
	int first = *started;
	pid_t child = fork();

	if (child < 0)
		err(1, "fork");
	if (!child)
		run_child();
	while (waitpid(child, NULL, WNOHANG) != child) {
		int seen = *started;

		if (sigtimedwait(&child_signal, NULL, &(struct timespec){ 0, POLL_NS }) < 0 &&
		    seen > first && is_blocked(child) && seen == *started)
			kill(child, SIGKILL);
	}
	if (*started == first)
		errx(1, "cannot play line %d", first + 1);
}

int main(int argc, char **argv)
{
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	size_t size = 0;

	if (!file)
		errx(2, "usage: syscall_player FILE");
	for (; line_count < MAX_LINES && getline(&lines[line_count], &size, file) > 0; size = 0) {
		char *line = lines[line_count++];

		line[strcspn(line, "\t\n")] = '\0';
	}
	fclose(file);
	started = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (started == MAP_FAILED || mmap(DATA, MAX_ARGUMENTS * PAGE, PROT_READ | PROT_WRITE,
					  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != DATA)
		err(1, "mmap");
	/* A child must not sleep on a page of this program, which would count as blocking. */
	if (mlockall(MCL_CURRENT))
		err(1, "mlockall");
	sigaddset(&child_signal, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_signal, NULL);
	while (*started < line_count)
		supervise();
	return 0;
}
