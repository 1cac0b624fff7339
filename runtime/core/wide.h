/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unsigned 256-bit arithmetic. The kernel has no division of numbers wider than 64 bits. */
#ifndef SPILE_CORE_WIDE_H
#define SPILE_CORE_WIDE_H

#include "base/platform.h"

#define SP_WIDE_WORDS 4

struct sp_wide {
	sp_u64 words[SP_WIDE_WORDS]; /* least significant first */
};

static inline struct sp_wide sp_widen(unsigned __int128 value)
{
	return (struct sp_wide){ { (sp_u64)value, (sp_u64)(value >> 64) } };
}

static inline void sp_add_words(sp_u64 *total, const sp_u64 *addend, int count)
{
	unsigned __int128 sum = 0;

	for (int i = 0; i < count; i++) {
		sum = (sum >> 64) + total[i] + addend[i];
		total[i] = (sp_u64)sum;
	}
}

/* left - right is ~(~left + right). */
static inline struct sp_wide sp_wide_difference(struct sp_wide left, struct sp_wide right)
{
	for (int i = 0; i < SP_WIDE_WORDS; i++)
		left.words[i] = ~left.words[i];
	sp_add_words(left.words, right.words, SP_WIDE_WORDS);
	for (int i = 0; i < SP_WIDE_WORDS; i++)
		left.words[i] = ~left.words[i];
	return left;
}

static inline struct sp_wide sp_wide_product(struct sp_wide left, struct sp_wide right)
{
	struct sp_wide product = { { 0 } };

	for (int i = 0; i < SP_WIDE_WORDS; i++) {
		unsigned __int128 sum = 0;

		for (int j = 0; i + j < SP_WIDE_WORDS; j++) {
			sum = (sum >> 64) + product.words[i + j] +
			      (unsigned __int128)left.words[i] * right.words[j];
			product.words[i + j] = (sp_u64)sum;
		}
	}
	return product;
}

/* `divisor` is from 1 to 2^63. */
static inline struct sp_wide sp_wide_quotient(struct sp_wide number, sp_u64 divisor)
{
	sp_u64 remainder = 0;

	for (int i = SP_WIDE_WORDS - 1; i >= 0; i--) {
		sp_u64 word = number.words[i];

		if (!remainder) {
			remainder = word % divisor;
			number.words[i] = word / divisor;
			continue;
		}
		/* Long division: the dividend's bits leave `word` as the quotient's enter it. */
		for (int bit = 0; bit < 64; bit++) {
			remainder = remainder << 1 | word >> 63;
			word <<= 1;
			if (remainder >= divisor) {
				remainder -= divisor;
				word |= 1;
			}
		}
		number.words[i] = word;
	}
	return number;
}

#endif
