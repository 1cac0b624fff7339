// SPDX-License-Identifier: GPL-2.0-or-later
/* "Did you mean": the nearest name by edit distance, where a swap of neighbours is one edit. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "translator/diagnostic.h"

#define LONGEST_NAME 96

static size_t edit_distance(const char *left, size_t left_length, const char *right,
			    size_t right_length)
{
	unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

	for (size_t row = 0; row <= left_length; row++) {
		for (size_t column = 0; column <= right_length; column++) {
			if (!row || !column) {
				cost[row][column] = row + column;
				continue;
			}
			bool differs = tolower((unsigned char)left[row - 1]) !=
				       tolower((unsigned char)right[column - 1]);
			int best = MIN(cost[row - 1][column], cost[row][column - 1]) + 1;

			best = MIN(best, cost[row - 1][column - 1] + differs);
			if (row > 1 && column > 1 && left[row - 1] == right[column - 2] &&
			    left[row - 2] == right[column - 1])
				best = MIN(best, cost[row - 2][column - 2] + 1);
			cost[row][column] = best;
		}
	}
	return cost[left_length][right_length];
}

const char *nearest_name(const char *name, const string_list *candidates)
{
	size_t length = strlen(name);
	size_t allowed = (length + 1) / 3;
	const char *best = NULL;
	size_t best_score = SIZE_MAX;

	if (length > LONGEST_NAME)
		return NULL;
	vector_each(candidate, candidates) {
		size_t other = strlen(*candidate);

		if (other > LONGEST_NAME || MAX(length, other) - MIN(length, other) > allowed ||
		    !strcmp(name, *candidate))
			continue;

		size_t distance = edit_distance(name, length, *candidate, other);
		/*
		 * Among equals, a dropped letter is the likeliest slip: prinf is printf, not print.
		 */
		size_t score = 2 * distance + (other <= length);

		if (distance <= allowed && score < best_score) {
			best = *candidate;
			best_score = score;
		}
	}
	return best;
}
