// SPDX-License-Identifier: GPL-2.0-or-later
/* The small structures that system calls take, as text, in a task of either word size. */
#include <linux/ctype.h>
#include <linux/signal.h>
#include <linux/stat.h>
#include <linux/time.h>

#include "syscall_text.h"

#define MAX_FIELDS 13

/*
 * `layout` has a letter for each field, which is naturally aligned: h, i and q for 2, 4 and 8
 * bytes, l for a long and t for a time_t. Capitals are unsigned.
 *
 * In `text`, "$" is followed by a field's position, from "a", and by how to show it: d, u or p as
 * in printf, 6 or 9 for a fraction of that many digits (zero always has six), n by the names of
 * `names`, s as a signal, m as a signal set, c as a date, and T as a timespec that starts there.
 */
struct structure {
	const char *layout, *text;
	u8 names;
};

#define STRUCTURE(format, ...) [SP_FORMAT_##format - SP_FORMAT_SIGNAL_STACK] = { __VA_ARGS__ }

/* clang-format off */
static const struct structure structures[SP_FORMAT_FLAGS - SP_FORMAT_SIGNAL_STACK] = {
	STRUCTURE(FILE_TIMES, "ll", "[$ac, $bc]"),
	STRUCTURE(IOVEC, "LL", "[{$ap, $bu}]"),
	STRUCTURE(ITIMERSPEC, "tttt", "[$ad.$b9,$cd.$d9]"),
	STRUCTURE(ITIMERVAL, "tttt", "[$ad.$b6,$cd.$d6]"),
	STRUCTURE(LIMITS, "ll", "[$ad,$bd]"),
	STRUCTURE(LIMITS64, "qq", "[$ad,$bd]"),
	STRUCTURE(OLD_SIGNAL_ACTION, "IIII", "{$ap, $cn, $dp, $bm}", SP_FORMAT_ACTION_FLAGS),
	STRUCTURE(PIPE, "ii", "[$ad, $bd]"),
	STRUCTURE(QUOTA_INFO, "QQII", "{dqi_bgrace=$au, dqi_igrace=$bu, dqi_flags=$cu, dqi_valid=$du}"),
	STRUCTURE(QUOTA_LIMITS, "QQQQQ",
		  "{dqb_bhardlimit=$au, dqb_bsoftlimit=$bu, dqb_curspace=$cu, dqb_ihardlimit=$du, "
		  "dqb_isoftlimit=$eu, ...}"),
	STRUCTURE(SCHED_ATTR, "IIQiIQQQ",
		  "{size=$au, sched_policy=$bu, sched_flags=$cu, sched_nice=$dd, sched_priority=$eu, "
		  "sched_runtime=$fu, sched_deadline=$gu, sched_period=$hu}"),
	STRUCTURE(SIGINFO, "iiiLI", "{si_signo=$as, si_code=$cn", SP_FORMAT_SIGNAL_CODE),
	STRUCTURE(SIGNAL_ACTION, "LLLQ", "{$ap, $bn, $cp, $dm}", SP_FORMAT_ACTION_FLAGS),
	STRUCTURE(SIGNAL_SET, "Q", "$am"),
	STRUCTURE(SIGNAL_STACK, "LiL", "{ss_sp=$ap, ss_flags=$bn, ss_size=$cu}", SP_FORMAT_STACK_FLAGS),
	STRUCTURE(SYSINFO, "lLLLLLLLLLH",
		  "{uptime=$ad, loads=[$bu, $cu, $du], totalram=$eu, freeram=$fu, sharedram=$gu, "
		  "bufferram=$hu, totalswap=$iu, freeswap=$ju, procs=$ku}"),
	STRUCTURE(TIMES, "llll", "{tms_utime=$ad, tms_stime=$bd, tms_cutime=$cd, tms_cstime=$dd}"),
	STRUCTURE(TIMESPEC, "tt", "[$aT]"),
	STRUCTURE(TIMESPECS, "tttt", "[$aT][$cT]"),
	STRUCTURE(TIMEVAL, "tt", "[$ad.$b6]"),
	STRUCTURE(TIMEVALS, "tttt", "[$ad.$b6][$cd.$d6]"),
	STRUCTURE(TIMEX, "Ittttitttttt",
		  "{$an, constant=$gd, esterror=$ed, freq=$cd, maxerror=$dd, offset=$bd, "
		  "precision=$hd, status=$fd, tick=$ld, tolerance=$id}", SP_FORMAT_TIMEX_MODES),
	STRUCTURE(TIMEZONE, "ii", "[$ad, $bd]"),
	STRUCTURE(USER_DESC, "iIII", "{entry_number=$ad, base_addr=$bu, limit=$cu"),
};
/* clang-format on */

static unsigned int field_size(const struct sp_syscall *call, char letter)
{
	switch (tolower(letter)) {
	case 'h':
		return sizeof(u16);
	case 'i':
		return sizeof(u32);
	case 'l':
		return call->word_size;
	case 't':
		return call->time_size;
	default:
		return sizeof(u64);
	}
}

static bool read_fields(struct sp_context *c, const struct sp_syscall *call, const char *layout,
			u64 address, s64 *field)
{
	for (unsigned int offset = 0; *layout; layout++, field++) {
		unsigned int size = field_size(call, *layout);

		/* The mask in a 32-bit sigaction is two words, and so is aligned as one. */
		offset = ALIGN(offset, *layout == 't' ? size : min_t(u8, size, call->word_size));
		*field = 0;
		if (!sp_read_user(c, field, address + offset, size))
			return false;
		if (islower(*layout))
			*field = sign_extend64(*field, size * BITS_PER_BYTE - 1);
		offset += size;
	}
	return true;
}

void sp_put_signal_set(struct sp_writer *writer, u64 set)
{
	sp_put_text(writer, set ? "[" : "[EMPTY");
	for (; set; set &= set - 1) {
		sp_put_constant(writer, SP_FORMAT_SIGNAL, __ffs64(set) + 1);
		sp_put_text(writer, set & (set - 1) ? "|" : "");
	}
	sp_put_byte(writer, ']');
}

/* As ctime() does. Before 5.14, time64_to_tm() takes long for times that are far away. */
static void put_date(struct sp_writer *writer, s64 seconds)
{
	struct tm tm;

	if (seconds < S32_MIN || seconds > U32_MAX) {
		sp_put_number(writer, "%d", seconds);
		return;
	}
	time64_to_tm(seconds, 0, &tm);
	sp_put(writer, &"Sun Mon Tue Wed Thu Fri Sat "[4 * tm.tm_wday], 4);
	sp_put(writer, &"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec "[4 * tm.tm_mon], 4);
	sp_put_format(writer, "%2d %02d:%02d:%02d %d",
		      SP_VALUES({ .number = tm.tm_mday }, { .number = tm.tm_hour },
				{ .number = tm.tm_min }, { .number = tm.tm_sec },
				{ .number = tm.tm_year + 1900 }));
}

static void put_timespec(struct sp_writer *writer, s64 seconds, s64 nanoseconds)
{
	if (nanoseconds == UTIME_NOW || nanoseconds == UTIME_OMIT)
		sp_put_text(writer, nanoseconds == UTIME_NOW ? "UTIME_NOW" : "UTIME_OMIT");
	else
		sp_put_format(writer, "%d.%09d",
			      SP_VALUES({ .number = seconds }, { .number = nanoseconds }));
}

static void put_fields(struct sp_writer *writer, const char *text, u8 names, const s64 *fields)
{
	for (; *text; text++) {
		const s64 *field;

		if (*text != '$') {
			sp_put_byte(writer, *text);
			continue;
		}
		field = &fields[text[1] - 'a'];
		text += 2;
		if (*text == 'n' || *text == 's')
			sp_put_constant(writer, *text == 's' ? SP_FORMAT_SIGNAL : names, *field);
		else if (*text == 'm')
			sp_put_signal_set(writer, *field);
		else if (*text == 'c')
			put_date(writer, *field);
		else if (*text == 'T')
			put_timespec(writer, field[0], field[1]);
		else if (isdigit(*text))
			sp_put_number(writer, *text == '6' || !*field ? "%06d" : "%09d", *field);
		else
			sp_put_number(writer, (const char[]){ '%', *text, '\0' }, *field);
	}
}

/* The union in a siginfo_t starts at fields[3]. Its first two ints go to fields[4] and [5]. */
static void put_siginfo_union(struct sp_writer *writer, u8 word_size, s64 *fields)
{
	bool is_fault = fields[2] > 0 && fields[2] < SI_KERNEL &&
			(fields[0] == SIGILL || fields[0] == SIGFPE || fields[0] == SIGSEGV ||
			 fields[0] == SIGBUS || fields[0] == SIGTRAP);

	fields[5] = (u32)(word_size == sizeof(u32) ? fields[4] : fields[3] >> 32);
	fields[4] = (s32)fields[3];
	if (is_fault)
		put_fields(writer, ", si_addr=$dp}", 0, fields);
	else if (fields[2] == SI_TIMER)
		put_fields(writer, ", si_tid=$ep, si_overrun=$fu}", 0, fields);
	else
		put_fields(writer, ", si_pid=$ed, si_uid=$fu}", 0, fields);
}

static void put_descriptor_bits(struct sp_writer *writer, u32 bits)
{
	put_fields(writer,
		   ", seg_32bit=$ad, contents=$bd, read_exec_only=$cd, limit_in_pages=$dd, "
		   "seg_not_present=$ed, useable=$fd, lm=$gd}",
		   0,
		   (const s64[]){ bits & 1, bits >> 1 & 3, bits >> 3 & 1, bits >> 4 & 1,
				  bits >> 5 & 1, bits >> 6 & 1, bits >> 7 & 1 });
}

bool sp_put_structure(struct sp_writer *writer, const struct sp_syscall *call,
		      enum sp_syscall_format format, u64 address)
{
	const struct structure *structure;
	s64 fields[MAX_FIELDS] = {};

	if (format < SP_FORMAT_SIGNAL_STACK || format >= SP_FORMAT_FLAGS)
		return false;
	structure = &structures[format - SP_FORMAT_SIGNAL_STACK];
	if (!structure->layout || !read_fields(writer->c, call, structure->layout, address, fields))
		return false;
	if ((format == SP_FORMAT_SIGNAL_ACTION || format == SP_FORMAT_OLD_SIGNAL_ACTION) &&
	    (u64)fields[0] <= (unsigned long)SIG_IGN)
		put_fields(writer, "{$an}", SP_FORMAT_SIGNAL_HANDLER, fields);
	else
		put_fields(writer, structure->text, structure->names, fields);
	if (format == SP_FORMAT_SIGINFO)
		put_siginfo_union(writer, call->word_size, fields);
	else if (format == SP_FORMAT_USER_DESC)
		put_descriptor_bits(writer, fields[3]);
	return true;
}
