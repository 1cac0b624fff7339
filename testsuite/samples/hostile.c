// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A program that makes life hard for a tracer.
 *
 *   hostile userfault     calls hit() with memory whose faults nobody answers
 *   hostile fuse FOLDER   the same with a file of a FUSE server that answers no read
 *   hostile stay FOLDER   maps that file as code, says so and stays
 *   hostile spin COUNT    calls getppid() from a frame whose return address is not in code
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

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

static void *serve_files(void *unused)
{
	static unsigned long bytes[FUSE_MIN_READ_BUFFER];
	const struct fuse_in_header *request = (void *)bytes;
	const struct fuse_init_out greeting = { .major = FUSE_KERNEL_VERSION,
						.minor = FUSE_KERNEL_MINOR_VERSION };
	const struct fuse_open_out opened = { .open_flags = FOPEN_NOFLUSH };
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
	return unused;
}

static void *unanswered_file(const char *folder, int protection)
{
	char options[64];
	pthread_t server;

	fuse_device = open("/dev/fuse", O_RDWR);
	snprintf(options, sizeof(options), "fd=%d,rootmode=40000,user_id=%d,group_id=%d",
		 fuse_device, NOBODY, NOBODY);
	if (unshare(CLONE_NEWNS) || mount("hostile", folder, "fuse", 0, options) ||
	    setgid(NOBODY) || setuid(NOBODY) || pthread_create(&server, NULL, serve_files, NULL) ||
	    chdir(folder))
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

int main(int argc, char **argv)
{
	void *page = MAP_FAILED;

	if (argc == 3 && strcmp(argv[1], "spin") == 0)
		spin(strtol(argv[2], NULL, 10));
	if (argc == 2 && strcmp(argv[1], "userfault") == 0)
		page = unanswered_memory();
	if (argc == 3 && strcmp(argv[1], "fuse") == 0)
		page = unanswered_file(argv[2], PROT_READ);
	if (argc == 3 && strcmp(argv[1], "stay") == 0 &&
	    unanswered_file(argv[2], PROT_READ | PROT_EXEC) != MAP_FAILED &&
	    dprintf(STDOUT_FILENO, "mapped\n") > 0)
		pause();
	if (page == MAP_FAILED) {
		perror(argv[1]);
		return 1;
	}
	hit(page);
	return 0;
}
