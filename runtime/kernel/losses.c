// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Counts whatever is skipped or dropped, and reports each cause once, with its remedy. The counters
 * are per CPU and updated by this_cpu operations, so counting is safe in any context. They are
 * summed only after the last handler has returned.
 */
#include <linux/percpu.h>
#include <linux/stringify.h>

#include "contexts.h"
#include "exit.h"
#include "losses.h"

struct losses {
	u64 skipped[SP_SKIP_CAUSES];
	u64 lines;
	u64 bytes;
	u64 records; /* other than text */
	u64 truncated_strings;
};

static struct losses __percpu *losses __read_mostly;
static atomic64_t skipped_toward_limit;

static const struct {
	const char *cause, *remedy;
} explanations[SP_SKIP_CAUSES] = {
	[SP_SKIP_NESTED] = { "they happened inside another handler",
			     "leave out probes on code that handlers run, or on NMIs" },
	[SP_SKIP_LOCK] = { "another handler kept a global locked",
			   "shorten long handlers, or collect with <<<" },
	[SP_SKIP_NO_CONTEXT] = { "their task was killed while it waited to run a handler",
				 "probe fewer threads at once" },
	[SP_SKIP_RESERVE] = { "arrays grew faster than memory could be set aside",
			      "declare their sizes, as in 'global a[100000]'" },
	[SP_SKIP_BUDGET] = { "the script's memory budget was used up",
			     "delete old entries, or raise it with -DMAXMEMORY=KILOBYTES" },
	[SP_SKIP_OVERLOAD] = { "handlers took over " __stringify(SP_OVERLOAD_PERCENT) "% of a CPU",
			       "probe less, filter earlier, or pass -DSTP_NO_OVERLOAD" },
};

int sp_losses_create(void)
{
	losses = alloc_percpu(struct losses);
	return losses ? 0 : -ENOMEM;
}

void sp_losses_destroy(void)
{
	free_percpu(losses);
}

void sp_count_skipped(enum sp_skip_cause cause, u64 count)
{
	this_cpu_add(losses->skipped[cause], count);
	/* As in SystemTap, nesting does not count toward the limit. */
	if (sp_script.limits.skipped < 0 || sp_script.suppress_errors || cause == SP_SKIP_NESTED)
		return;
	if (atomic64_add_return(count, &skipped_toward_limit) > sp_script.limits.skipped)
		sp_session_fail();
}

void sp_skip(struct sp_context *c, enum sp_skip_cause cause)
{
	if (sp_stopped(c))
		return;
	if (sp_is_session_context(c)) {
		sp_fail(c, "%s (%s)", explanations[cause].cause, explanations[cause].remedy);
		return;
	}
	c->status = SP_SKIPPED;
	sp_count_skipped(cause, 1);
}

void sp_count_truncated_string(void)
{
	this_cpu_inc(losses->truncated_strings);
}

void sp_count_lost_output(const char *start, const char *end)
{
	while (start < end) {
		const struct sp_record *record = (const struct sp_record *)start;
		u32 lines = 0, i;

		start += SP_RECORD_SPAN(record->size);
		if (record->type != SP_RECORD_TEXT) {
			this_cpu_inc(losses->records);
			continue;
		}
		for (i = 0; i < record->size; i++)
			lines += record->payload[i] == '\n';
		this_cpu_add(losses->lines, lines);
		this_cpu_add(losses->bytes, record->size);
	}
}

static u64 add_up(struct losses *total)
{
	u64 skipped = 0;
	int cpu, cause;

	for_each_possible_cpu(cpu) {
		const struct losses *part = per_cpu_ptr(losses, cpu);

		for (cause = 0; cause < SP_SKIP_CAUSES; cause++) {
			total->skipped[cause] += part->skipped[cause];
			skipped += part->skipped[cause];
		}
		total->lines += part->lines;
		total->bytes += part->bytes;
		total->records += part->records;
		total->truncated_strings += part->truncated_strings;
	}
	return skipped;
}

#define SLOW_READER                                                                                \
	" because the buffer was full\n"                                                           \
	"  hint: write to a file with -o, enlarge the buffer with -s MEGABYTES, or print less"

void sp_report_losses(void)
{
	struct losses total = {};
	u64 skipped = add_up(&total);
	int cause;

	if (sp_script.limits.skipped >= 0 &&
	    atomic64_read(&skipped_toward_limit) > sp_script.limits.skipped)
		sp_report_error("Skipped too many probes\n  hint: raise or leave out -DMAXSKIPPED");
	if (skipped || sp_error_count())
		sp_report_warning("Number of errors: %llu, skipped probes: %llu", sp_error_count(),
				  skipped);
	for (cause = 0; cause < SP_SKIP_CAUSES; cause++)
		if (total.skipped[cause])
			sp_report_warning("%llu events were skipped because %s\n  hint: %s",
					  total.skipped[cause], explanations[cause].cause,
					  explanations[cause].remedy);
	if (total.bytes)
		sp_report_warning("%llu lines of output (%llu bytes) were lost" SLOW_READER,
				  total.lines, total.bytes);
	if (total.records)
		sp_report_warning("%llu stacks, warnings or commands were lost" SLOW_READER,
				  total.records);
	if (total.truncated_strings)
		sp_report_warning("%llu %s truncated\n  hint: raise -DMAXSTRINGLEN",
				  total.truncated_strings,
				  total.truncated_strings == 1 ? "string was" : "strings were");
}
