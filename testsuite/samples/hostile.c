// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A program that makes life hard for a tracer.
 *
 *   hostile userfault     calls hit() with memory whose faults nobody answers
 *   hostile fuse FOLDER   the same with a file of a FUSE server that answers no read
 *   hostile stay FOLDER   maps that file as code, says so and spins
 *   hostile locked FOLDER keeps its memory areas locked by a read of that file, and says so
 *   hostile lease         spins in generated code, with a lease on its perf map, and says so
 *   hostile untouched FILE     calls hit() again and again with a page of it that is not mapped in
 *   hostile move FILE OTHER    calls hit() with code of one, and then of the other at its address
 *   hostile spin COUNT    calls getppid() from a frame whose return address is not in code
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#ifndef FOPEN_NOFLUSH
#define FOPEN_NOFLUSH 0 /* before Linux 5.16 */
#endif

#define PAGE 4096
#define FILE_NODE 2
#define NOBODY 65534

static int fuse_device;

__attribute__((noinline)) void hit(const char *text)
{
	__asm__ volatile("nop" : : "r"(text));
}

static void *unanswered_memory(void)
{
	void *page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = { .range = { (unsigned long)page, PAGE },
					 .mode = UFFDIO_REGISTER_MODE_MISSING };
	int fd = (int)syscall(SYS_userfaultfd, 0);

	return ioctl(fd, UFFDIO_API, &api) || ioctl(fd, UFFDIO_REGISTER, &range) ? MAP_FAILED
										 : page;
}

static void answer(const struct fuse_in_header *request, const void *body, size_t size)
{
	struct fuse_out_header header = { .len = sizeof(header) + size,
					  .error = body ? 0 : -ENOSYS,
					  .unique = request->unique };

	writev(fuse_device, (struct iovec[]){ { &header, sizeof(header) }, { (void *)body, size } },
	       2);
}

static void serve_files(void)
{
	static unsigned long bytes[FUSE_MIN_READ_BUFFER];
	const struct fuse_in_header *request = (void *)bytes;
	const struct fuse_init_out greeting = { .major = FUSE_KERNEL_VERSION,
						.minor = FUSE_KERNEL_MINOR_VERSION };
	const struct fuse_open_out opened = { .open_flags = FOPEN_NOFLUSH | FOPEN_DIRECT_IO };
	const struct fuse_entry_out file = {
		.nodeid = FILE_NODE,
		.attr_valid = 1000,
		.attr = { .ino = FILE_NODE, .size = PAGE, .mode = S_IFREG | 0444, .nlink = 1 },
	};

	while (read(fuse_device, bytes, sizeof(bytes)) > 0) {
		if (request->opcode == FUSE_INIT)
			answer(request, &greeting, sizeof(greeting));
		else if (request->opcode == FUSE_LOOKUP)
			answer(request, &file, sizeof(file));
		else if (request->opcode == FUSE_OPEN)
			answer(request, &opened, sizeof(opened));
		else if (request->opcode != FUSE_READ)
			answer(request, NULL, 0);
	}
}

/* In a process of its own, whose end lets go of every reader. */
static int start_server(void)
{
	pid_t server = fork();

	if (server == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		serve_files();
		_exit(0);
	}
	return server < 0 || close(fuse_device);
}

static void *unanswered_file(const char *folder, int protection)
{
	char options[64];

	fuse_device = open("/dev/fuse", O_RDWR);
	snprintf(options, sizeof(options), "fd=%d,rootmode=40000,user_id=%d,group_id=%d",
		 fuse_device, NOBODY, NOBODY);
	if (unshare(CLONE_NEWNS) || mount("hostile", folder, "fuse", 0, options) ||
	    setgid(NOBODY) || setuid(NOBODY) || start_server() || chdir(folder))
		return MAP_FAILED;
	return mmap(NULL, PAGE, protection, MAP_PRIVATE, open("file", O_RDONLY), 0);
}

__attribute__((noinline)) static void spin(long count)
{
	void *volatile *slot = (void **)__builtin_frame_address(0) + 1;

	*slot = (void *)&fuse_device;
	while (count--)
		getppid();
	_exit(0);
}

static _Noreturn void stay(const char *state, void (*body)(void))
{
	dprintf(STDOUT_FILENO, "%s\n", state);
	for (;;)
		body();
}

static void work(void)
{
	hit(NULL);
}

static int own_memory;

static void *read_own_memory(void *page)
{
	char byte;

	pread(own_memory, &byte, 1, (off_t)page);
	return NULL;
}

static void *map_after_a_second(void *unused)
{
	sleep(1);
	return mmap(unused, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* A reader that never finishes, and a writer behind it, shut out every other reader. */
static int keep_areas_locked(const char *folder)
{
	pthread_t reader, writer;

	/* Later, a page fault would wait too. */
	mlockall(MCL_CURRENT);
	own_memory = open("/proc/self/mem", O_RDONLY);

	void *page = unanswered_file(folder, PROT_READ);

	if (page == MAP_FAILED || pthread_create(&writer, NULL, map_after_a_second, NULL) ||
	    pthread_create(&reader, NULL, read_own_memory, page))
		return 1;
	sleep(2);
	write(STDOUT_FILENO, "locked\n", strlen("locked\n"));
	return pause();
}

static int hold_lease(void)
{
	char path[64];
	void *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	signal(SIGIO, SIG_IGN);
	if (code == MAP_FAILED || fcntl(open(path, O_RDWR | O_CREAT, 0644), F_SETLEASE, F_WRLCK))
		return 1;
	memcpy(code, (void *)hit, 32);
	__builtin___clear_cache(code, (char *)code + PAGE);
	stay("leased", (void (*)(void))code);
}

static void *map_file(const char *path, int protection)
{
	return mmap(NULL, PAGE, protection, MAP_PRIVATE, open(path, O_RDONLY), 0);
}

static int pass_untouched(const char *path)
{
	const char *page = map_file(path, PROT_READ);

	for (int i = 0; i < 200; i++)
		hit(page);
	return 0;
}

static int move_code(const char *path, const char *other_path)
{
	void *code = map_file(path, PROT_READ | PROT_EXEC);
	void *other = map_file(other_path, PROT_READ | PROT_EXEC);

	hit(code);
	hit(mremap(other, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code));
	return 0;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	void *page = MAP_FAILED;

	if (argc == 2 && strcmp(mode, "lease") == 0)
		return hold_lease();
	if (argc == 3 && strcmp(mode, "locked") == 0)
		return keep_areas_locked(argv[2]);
	if (argc == 3 && strcmp(mode, "untouched") == 0)
		return pass_untouched(argv[2]);
	if (argc == 4 && strcmp(mode, "move") == 0)
		return move_code(argv[2], argv[3]);
	if (argc == 3 && strcmp(mode, "spin") == 0)
		spin(strtol(argv[2], NULL, 10));
	if (argc == 2 && strcmp(mode, "userfault") == 0)
		page = unanswered_memory();
	if (argc == 3 && strcmp(mode, "fuse") == 0)
		page = unanswered_file(argv[2], PROT_READ);
	if (argc == 3 && strcmp(mode, "stay") == 0 &&
	    unanswered_file(argv[2], PROT_READ | PROT_EXEC) != MAP_FAILED)
		stay("mapped", work);
	if (page == MAP_FAILED) {
		perror(mode);
		return 1;
	}
	hit(page);
	return 0;
}
