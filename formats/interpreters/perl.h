/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between 64-bit builds of Perl. */
#ifndef SPILE_FORMATS_INTERPRETERS_PERL_H
#define SPILE_FORMATS_INTERPRETERS_PERL_H

#include "formats/interpreter_table.h"

/* The exported functions through which C calls a sub or an eval. */
enum sp_perl_entry {
	SP_PERL_CALL_SV,
	SP_PERL_EVAL_SV,
	SP_PERL_AMAGIC_CALL,
	SP_PERL_ENTRIES,
};

struct sp_perl_layout {
	sp_u16 current_cop; /* the offset of curcop, which curstack and curstackinfo follow */
	sp_u16 context_size;
	sp_u16 context_cv; /* the offset of blk_sub.cv */
	sp_u16 hash_aux;   /* its offset in a stash's body; 0 if it follows the buckets */
	sp_u16 try_flag;   /* CXp_TRY, or 0 */
	struct {
		sp_u64 start, size; /* as linked */
	} entries[SP_PERL_ENTRIES];
	/* PL_op, PL_curcop and PL_curstackinfo, in a build without threads. */
	struct sp_interpreter_symbol op, cop, stack_info;
};

static inline bool sp_perl_has_threads(const struct sp_perl_layout *layout)
{
	return !layout->cop.address;
}

#endif
