// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls the code in each file in turn, at one address and likely from one page of memory. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define ADDRESS ((void *)0x10000000)
#define SIZE 4096

int main(int count, char **files)
{
	for (int i = 1; i < count; i++) {
		int fd = open(files[i], O_RDONLY);
		int (*code)(void) =
			mmap(ADDRESS, SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, fd, 0);

		if (code == MAP_FAILED)
			return 1;
		printf("%d", code());
		munmap(ADDRESS, SIZE);
		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
		close(fd);
	}
	putchar('\n');
	return 0;
}
