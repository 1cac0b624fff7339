// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the symbols of a V8 that Spile does not know, and spins in it. */
#include <fcntl.h>

#ifndef VERSION
#define VERSION 99
#endif

const int major_version __asm__("_ZN2v88internal7Version6major_E") = VERSION;
const int minor_version __asm__("_ZN2v88internal7Version6minor_E") = 2;

void spin(void) __asm__("_ZN2v82V810GetVersionEv");

__attribute__((noinline)) void spin(void)
{
	for (volatile unsigned turns = 0;; turns++)
		;
}

int main(void)
{
	if (creat("ready", 0600) < 0)
		return 1;
	spin();
}
