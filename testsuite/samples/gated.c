// SPDX-License-Identifier: GPL-2.0-or-later
/* Two markers behind one semaphore, whose value they pass on. */
#define _SDT_HAS_SEMAPHORES 1 /* NOLINT: <sys/sdt.h> asks for this name */
#include <sys/sdt.h>

volatile unsigned short sample_gate_semaphore __attribute__((section(".probes")));

int main(int argc, char **argv)
{
	if (sample_gate_semaphore && argc == 1)
		STAP_PROBE1(sample, gate, sample_gate_semaphore);
	else if (sample_gate_semaphore)
		STAP_PROBE1(sample, gate, *argv[1]);
	return 0;
}
