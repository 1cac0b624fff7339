/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A parsed regular expression. */
#ifndef SPILE_REGEX_TREE_H
#define SPILE_REGEX_TREE_H

#include "lib/util/vector.h"
#include "translator/regex/regex.h"

#define REGEX_UNBOUNDED (-1)

enum regex_kind {
	REGEX_STEP, /* one that takes a byte, or an anchor */
	REGEX_SEQUENCE,
	REGEX_CHOICE,
	REGEX_GROUP,
	REGEX_REPETITION,
};

struct regex_node {
	enum regex_kind kind;
	struct regex_node *child, *sibling;
	struct sp_regex_step step;
	int group;
	int least, most;
};

struct regex_tree {
	struct regex_node *root;
	VECTOR(struct sp_byte_set) sets;
	int group_count;
};

struct error *regex_parse(const char *pattern, struct regex_tree *tree);

#endif
