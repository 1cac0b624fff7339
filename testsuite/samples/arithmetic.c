// SPDX-License-Identifier: GPL-2.0-or-later
/* Variables that the optimiser does away with, and describes by expressions over what is left. */
#define OPAQUE __attribute__((noipa))

OPAQUE long pass(long value)
{
	__asm__ volatile("" : "+r"(value) : : "memory"); /* clang has no noipa */
	return value;
}

OPAQUE long mix_signed(int a, long b)
{
	long kept = pass(a), other = pass(b);
	int sum = (int)kept + 7, negated = -(int)kept;
	long shifted = other >> 3, quotient = other / 7, remainder = other % 5;
	long smaller = kept < other ? kept : other, size = other < 0 ? -other : other;
	short narrow = (short)other;
	int is_less = kept < other;

	pass(0);
	(void)sum, (void)negated, (void)shifted, (void)quotient, (void)remainder;
	(void)smaller, (void)size, (void)narrow, (void)is_less;
	pass(kept);
	return pass(other) + kept;
}

OPAQUE unsigned long mix_unsigned(unsigned int a, unsigned long b)
{
	unsigned long kept = pass(a), other = pass((long)b);
	unsigned int wrapped = (unsigned int)kept * 3000000000U, inverted = ~(unsigned int)kept;
	unsigned long shifted = other >> 5, quotient = other / 10, remainder = other % 10;
	unsigned long larger = kept > other ? kept : other, masked = other & 0xff00;
	const long constant = -123456789012;

	pass(0);
	(void)wrapped, (void)inverted, (void)shifted, (void)quotient, (void)remainder;
	(void)larger, (void)masked, (void)constant;
	pass((long)kept);
	return pass((long)other) + kept;
}

OPAQUE long mix_loop(int count)
{
	long total = 0;

	for (int i = 0; i < count; i++) {
		long square = (long)i * i;

		total += pass(square);
	}
	return total;
}

int main(void)
{
	mix_signed(-9, -1000003);
	mix_signed(2000000000, 77);
	mix_unsigned(4000000000U, 0xfedcba9876543211);
	mix_unsigned(5, 3);
	mix_loop(3);
	return 0;
}
