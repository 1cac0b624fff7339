// SPDX-License-Identifier: GPL-2.0-or-later
/* Two functions that start with ENDBR and a push, when built with -fcf-protection. */

__attribute__((noipa)) long twice(long number)
{
	return 2 * number;
}

__attribute__((noipa)) long alone(long number)
{
	return twice(number) + twice(number + 1) + number;
}

__attribute__((noipa)) long paired(long number)
{
	return alone(number) + alone(number + 1) + number;
}

int main(void)
{
	return paired(3) != 42;
}
