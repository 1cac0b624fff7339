// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks the arguments of the print family and of the operators on statistics. */
#include "translator/semantics/builtins.h"
#include "translator/semantics/checks.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

#define MOST_PRINTED 32 /* the values of one call are passed on the kernel's stack */

void check_print_call(const struct routine *routine, const struct node *call)
{
	const struct print_form *form = print_form_of(call);
	size_t count = call->kids.count - first_printed(form), wanted = count;

	if (form->layout == PRINT_FORMATTED)
		wanted = parse_format(kid(call, 0)->text).types.count;
	else if (form->layout == PRINT_CHARACTER)
		wanted = 1;
	if (count != wanted)
		report_hinting(
			routine,
			"each conversion takes one value, and each '*' one more; %% prints a '%'",
			"format-arguments", call->span,
			"wrong number of arguments: this %s prints %zu value%s, not %zu",
			form->name, wanted, wanted == 1 ? "" : "s", count);
	else if (count > MOST_PRINTED)
		report_hinting(routine, "split it into several calls", "format-arguments",
			       call->span, "too many arguments: one call prints at most %d values",
			       MOST_PRINTED);
}

static void report_conflict(const struct routine *routine, const struct node *node,
			    const struct variable *global)
{
	struct diagnostic *error =
		error_in(routine, "statistic-conflict", node->span,
			 "'%s' can have only one kind of histogram", global->name);

	diagnostic_note(error, global->histogram_origin, "another is asked for here");
	report(routine->program,
	       diagnostic_hint(error, "feed a second global with the same values"));
}

static bool has_valid_buckets(const struct sp_statistic_shape *shape)
{
	return shape->step > 0 && shape->high >= shape->low &&
	       ((sp_u64)shape->high - (sp_u64)shape->low) / (sp_u64)shape->step <=
		       SP_LINEAR_BUCKETS_MAX - 3;
}

static void declare_histogram(const struct routine *routine, const struct node *node,
			      struct variable *global)
{
	struct sp_statistic_shape *old = &global->statistic, shape = *old;

	shape.histogram = SP_HISTOGRAM_LOG;
	shape.extra_margin = routine->program->histogram_margin - SP_HISTOGRAM_MARGIN;
	if (node->kids.count > 1) {
		shape.histogram = SP_HISTOGRAM_LINEAR;
		shape.low = kid(node, 1)->number;
		shape.high = kid(node, 2)->number;
		shape.step = kid(node, 3)->number;
	}
	if (shape.histogram == SP_HISTOGRAM_LINEAR && !has_valid_buckets(&shape)) {
		report(routine->program,
		       diagnostic_hint(
			       error_in(routine, "histogram-range", node->span,
					"@hist_linear must have from 1 to %d buckets",
					SP_LINEAR_BUCKETS_MAX - 2),
			       "its parameters are a start, a stop that is not below it, and a positive interval"));
	} else if (!old->histogram) {
		*old = shape;
		global->histogram_origin = node->span;
	} else if (old->histogram != shape.histogram || old->low != shape.low ||
		   old->high != shape.high || old->step != shape.step) {
		report_conflict(routine, node, global);
	}
}

void check_extractor(const struct routine *routine, const struct node *node)
{
	if (!named_by(kid(node, 0)))
		report_hinting(routine, "name what stands on the left of '<<<'",
			       "operator-arguments", node->span,
			       "%s takes a global, or an element of an array", node->text);
	else if (is_histogram(node))
		declare_histogram(routine, node, named_by(kid(node, 0))->meaning);
	else if (node_is_operator(node, "@variance"))
		((struct variable *)named_by(kid(node, 0))->meaning)->statistic.variance = true;
}
