// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes three times to a word at a fixed address. It writes the next one once, and reads it twice.
 */
#include <err.h>
#include <sys/mman.h>

#define ADDRESS ((void *)0x10000000)

int main(void)
{
	volatile int *word = mmap(ADDRESS, 2 * sizeof(*word), PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0);

	if (word != ADDRESS)
		err(1, "mmap");
	for (int i = 1; i <= 3; i++)
		*word = 10 * i;
	word[1] = 1;
	(void)word[1];
	return word[1] - 1;
}
