// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the symbols of a HotSpot that Spile does not know, and spins in it. */
#include <fcntl.h>

#ifndef VERSION
#define VERSION 99
#endif
#define TEXT(number) #number
#define RELEASE(number) "VM for linux-amd64 JRE (" TEXT(number) ".0.1+1), built by nobody"

const char release[] = RELEASE(VERSION);
const void *gHotSpotVMStructs = release;

__attribute__((noinline)) void JNI_CreateJavaVM(void)
{
	for (volatile unsigned turns = 0;; turns++)
		;
}

int main(void)
{
	if (creat("ready", 0600) < 0)
		return 1;
	JNI_CreateJavaVM();
}
