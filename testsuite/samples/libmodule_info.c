// SPDX-License-Identifier: GPL-2.0-or-later
/* As much of a module as staprun's service reads, for the fuzzer. */
__attribute__((section(".spile.info"), used)) static const char info[] =
	"protocol=1\0needs=stack\0needs=ustack\0needs=names\0needs=time_zone";
