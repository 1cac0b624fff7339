// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Loads NAME.ko as no staprun would, many times over.
 *
 *   rough_loader NAME stages       leaves after each command of a run in turn
 *   rough_loader NAME faults STEP  fails every STEP-th allocation of a run in turn
 *   rough_loader NAME noise SEED   sends commands with random contents, in a random order
 *
 * It prints how many runs it made. The second form needs CONFIG_FAULT_INJECTION.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "formats/stack_protocol.h"

#define PAYLOAD_WORDS 16
#define NOISY_RUNS 10
#define NOISY_COMMANDS 200
#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

struct command {
	sp_u32 size, type;
	sp_u32 words[PAYLOAD_WORDS];
};

static const struct command whole_run[] = {
	{ sizeof(struct sp_configuration), SP_COMMAND_CONFIGURE, { 1 << 20, 1 } },
	{ sizeof(struct sp_stack_configuration),
	  SP_COMMAND_CONFIGURE_STACKS,
	  { 1 << 20, 0, SP_STACKS_USER } },
	{ 0, SP_COMMAND_START, { 0 } },
	{ 0, SP_COMMAND_DISARM, { 0 } },
	{ 0, SP_COMMAND_FINISH, { 0 } },
};

static const char *name;

static int load(void)
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), "%s.ko", name);
	fd = open(path, O_RDONLY);
	if (syscall(SYS_finit_module, fd, "", 0))
		err(1, "cannot load %s", path);
	close(fd);
	snprintf(path, sizeof(path), "/proc/" SP_CONTROL_PREFIX "%s", name);
	fd = open(path, O_RDWR);
	if (fd < 0)
		err(1, "cannot open %s", path);
	return fd;
}

static void unload(int control)
{
	close(control);
	if (syscall(SYS_delete_module, name, O_NONBLOCK))
		err(1, "cannot unload %s", name);
}

static bool send(int control, const struct command *command)
{
	return write(control, command, SP_RECORD_SPAN(command->size)) > 0;
}

static int leave_at_each_stage(void)
{
	for (size_t count = 0; count <= COUNT_OF(whole_run); count++) {
		int control = load();

		for (size_t i = 0; i < count; i++)
			if (!send(control, &whole_run[i]))
				err(1, "command %zu was refused", i);
		unload(control);
	}
	return COUNT_OF(whole_run) + 1;
}

/* False if the run has fewer allocations. */
static bool fail_allocation(int switch_fd, long number)
{
	int control = load();
	char left[16] = "";

	dprintf(switch_fd, "%ld", number);
	for (size_t i = 0; i < COUNT_OF(whole_run); i++)
		send(control, &whole_run[i]);
	if (pread(switch_fd, left, sizeof(left) - 1, 0) < 0 || write(switch_fd, "0", 1) < 0)
		err(1, "cannot use fail-nth");
	unload(control);
	return left[0] == '0';
}

static int fail_allocations(long step)
{
	int switch_fd = open("/proc/thread-self/fail-nth", O_RDWR), runs = 0;

	if (switch_fd < 0)
		err(1, "cannot open fail-nth");
	while (fail_allocation(switch_fd, 1 + runs * step))
		runs++;
	return runs;
}

static struct command random_command(unsigned int *seed)
{
	struct command command = { .size = rand_r(seed) % (sizeof(command.words) + 1) };

	command.type = rand_r(seed) % 8 + (rand_r(seed) % 8 ? SP_COMMAND_STACKS : 0);
	/* Small numbers get past the first checks. */
	for (int i = 0; i < PAYLOAD_WORDS; i++)
		command.words[i] = (sp_u32)rand_r(seed) * 2 >> rand_r(seed) % 32;
	return command;
}

static int make_noise(unsigned int seed)
{
	for (int run = 0; run < NOISY_RUNS; run++) {
		int control = load();

		for (size_t i = 0; i < run % COUNT_OF(whole_run); i++)
			send(control, &whole_run[i]);
		for (int i = 0; i < NOISY_COMMANDS; i++) {
			struct command command = random_command(&seed);

			if (command.type != SP_COMMAND_CONFIGURE)
				send(control, &command);
		}
		unload(control);
	}
	return NOISY_RUNS;
}

int main(int argc, char **argv)
{
	long number = argc > 3 ? strtol(argv[3], NULL, 10) : 1;

	if (argc < 3)
		errx(2, "usage: rough_loader NAME stages|faults|noise [NUMBER]");
	name = argv[1];
	if (strcmp(argv[2], "stages") == 0)
		printf("%d\n", leave_at_each_stage());
	else if (strcmp(argv[2], "faults") == 0)
		printf("%d\n", fail_allocations(number));
	else
		printf("%d\n", make_noise(number));
	return 0;
}
