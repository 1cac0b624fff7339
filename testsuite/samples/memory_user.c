// SPDX-License-Identifier: GPL-2.0-or-later
/* Offers memory of every sort to the readers: odd strings, page edges and untouched pages. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sdt.h>
#include <uchar.h>
#include <unistd.h>

#define PAGE 4096

long library_add(long amount);

struct offer {
	const char *plain, *odd, *at_edge, *unended, *untouched;
	const char16_t *utf16, *broken_utf16;
	const char32_t *utf32;
	const int64_t *number;
	char *writable;
};

int table[] = { 10, 20, 30 };
short marked = -9;

__attribute__((noipa)) void show(struct offer *offer)
{
	__asm__ volatile("" : : "r"(offer) : "memory");
}

__attribute__((noipa)) long many(long a, int b, unsigned int c, long d, long e, long f, long g)
{
	return a + b + c + d + e + f + g;
}

__attribute__((noipa)) void markers(int index, double real)
{
	STAP_PROBE5(memory, operands, index, table[index], marked, -42, real);
}

/* Copies `size` bytes to the end of a page that no page follows. */
static const char *at_page_end(const char *text, size_t size)
{
	char *pages =
		mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	mprotect(pages + PAGE, PAGE, PROT_NONE);
	return memcpy(pages + PAGE - size, text, size);
}

int main(void)
{
	static const char16_t broken[] = { 'a', 0xdc00, 0 };
	static const int64_t number = -2;
	char writable[16] = "unchanged";
	const char *self =
		mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("/proc/self/exe", O_RDONLY), 0);
	struct offer offer = { "hello",
			       "a\tb\"\0c",
			       at_page_end("edge", 5),
			       at_page_end("open", 4),
			       self + 1,
			       u"h\u00e9\U0001F600",
			       broken,
			       U"\u20ac\U0001F600",
			       &number,
			       writable };

	library_add(1);
	show(&offer);
	markers(2, 0.125);
	printf("%s %ld\n", writable, many(1, -2, 3000000000U, 4, 5, 6, -7));
	return 0;
}
