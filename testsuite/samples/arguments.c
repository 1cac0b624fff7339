// SPDX-License-Identifier: GPL-2.0-or-later
/* Arguments that an unoptimised prologue moves about. */
static inline __attribute__((always_inline)) int inlined(int number)
{
	return number + 1;
}

int eight(int a, int b, int c, int d, int e, int f, int g, int h)
{
	return a + b + c + d + e + f + g + h;
}

int narrow(char a, short b, char c)
{
	return a + b + c;
}

int main(void)
{
	return eight(1, 2, 3, 4, 5, 6, 7, 8) + narrow(1, 2, 3) + inlined(1) != 44;
}
