// SPDX-License-Identifier: GPL-2.0-or-later
/* The steps of <spile/location.h> are peeled off an expression, from the last to the first. */
#include "translator/variables/common_shape.h"

#include <inttypes.h>

#include <spile/location.h>

#include "translator/variables/tree.h"

static bool is_call_of(const struct node *node, const char *function)
{
	return node->kind == NODE_CALL && !strcmp(node->text, function);
}

/* Whether the node's last operand is a number from `least` to `most`, and which. */
static bool ends_with_number(const struct node *node, int64_t least, int64_t most, int64_t *number)
{
	const struct node *last = node->kids.items[node->kids.count - 1];

	*number = last->number;
	return last->kind == NODE_NUMBER && *number >= least && *number <= most;
}

static bool is_operation(const struct node *node, enum opcode op)
{
	return node->kind == NODE_BINARY && node->op == op;
}

static uint64_t peel(struct node **node, enum sp_location_step step, int64_t amount)
{
	*node = (*node)->kids.items[0];
	return SP_LOCATION_STEP(step, amount);
}

static uint64_t peel_mask(struct node **node)
{
	int64_t mask;

	if (!is_operation(*node, OP_BIT_AND) || !ends_with_number(*node, 1, INT64_MAX - 1, &mask) ||
	    (mask & (mask + 1)))
		return 0;
	return peel(node, SP_KEEP_BITS, __builtin_popcountll(mask));
}

static uint64_t peel_shift(struct node **node, enum opcode op, enum sp_location_step step)
{
	int64_t count;

	if (!is_operation(*node, op) || !ends_with_number(*node, 0, 63, &count))
		return 0;
	return peel(node, step, count);
}

static bool is_load(const struct node *node)
{
	return is_call_of(node, "__read_user") || is_call_of(node, "__read_kernel");
}

static uint64_t peel_load(struct node **node)
{
	int64_t size;

	if (!is_load(*node) || !ends_with_number(*node, -8, 8, &size) || !size)
		return 0;
	return peel(node, is_call_of(*node, "__read_user") ? SP_LOAD_USER : SP_LOAD_KERNEL, size);
}

/* The node without the number, if any, that is added to it. */
static const struct node *base_of(const struct node *node)
{
	bool is_sum = is_operation(node, OP_ADD) && node->kids.items[1]->kind == NODE_NUMBER;

	return is_sum ? node->kids.items[0] : node;
}

static struct node *addend_of(const struct node *node)
{
	return base_of(node) == node ? node_number(node->span, 0) : node->kids.items[1];
}

static bool is_in_probed_file(const struct node *address)
{
	return is_call_of(base_of(address), "__probed_file");
}

/* Leaves what is added to the register or to the file's address. */
static uint64_t peel_base(struct node **node)
{
	const struct node *base = base_of(*node);
	uint64_t step;
	int64_t number;

	if (is_in_probed_file(*node))
		step = SP_LOCATION_STEP(SP_ADD_FILE, 1);
	else if (is_call_of(base, "__register") && ends_with_number(base, 0, INT8_MAX - 1, &number))
		step = SP_LOCATION_STEP(SP_ADD_REGISTER, number + 1);
	else
		return 0;
	*node = addend_of(*node);
	return step;
}

static void shape_loads_in_kids(struct node *node)
{
	vector_each(kid, &node->kids)
		if (*kid)
			*kid = with_common_loads(*kid);
}

struct node *in_common_shape(struct node *number)
{
	const struct span span = number->span;
	uint64_t steps = peel_mask(&number);

	steps |= peel_shift(&number, OP_SHIFT_RIGHT, SP_SHIFT_RIGHT);
	steps |= peel_shift(&number, OP_SHIFT_LEFT, SP_SHIFT_LEFT);
	steps |= peel_load(&number);
	steps |= peel_base(&number);
	if (number->kind == NODE_INVALID)
		return number;
	if (steps)
		number = with_common_loads(number);
	else
		shape_loads_in_kids(number);
	return node_call(span, "__located", 2, number, node_number(span, (int64_t)steps));
}

/* Entry values test a return address against each call, and this halves the cost of a test. */
static struct node *compare_offsets(struct node *equality)
{
	struct node **sides = equality->kids.items;

	sides[0] = in_common_shape(sides[0]);
	if (is_call_of(sides[0], "__located")) {
		sides[0]->kids.items[1]->number |= (int64_t)SP_LOCATION_STEP(SP_SUBTRACT_FILE, 1);
		sides[1] = addend_of(sides[1]);
	}
	return equality;
}

struct node *with_common_loads(struct node *tree)
{
	if (is_operation(tree, OP_EQUAL) && is_in_probed_file(tree->kids.items[1]))
		return compare_offsets(tree);
	if (is_load(tree))
		return in_common_shape(tree);
	shape_loads_in_kids(tree);
	return tree;
}

const char *common_shape_pattern(const struct node *shaped)
{
	if (!is_call_of(shaped, "__located") || shaped->kids.items[0]->kind != NODE_NUMBER)
		return NULL;
	return arena_printf("%c%" PRIx64 ",%" PRIx64 ";", SP_LOCATION_MARK,
			    (uint64_t)shaped->kids.items[0]->number,
			    (uint64_t)shaped->kids.items[1]->number);
}
