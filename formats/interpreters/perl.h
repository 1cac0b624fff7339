/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between threaded 64-bit builds of Perl. */
#ifndef SPILE_FORMATS_INTERPRETERS_PERL_H
#define SPILE_FORMATS_INTERPRETERS_PERL_H

#include "formats/interpreter_table.h"

struct sp_perl_layout {
	sp_u16 current_cop; /* the offset of curcop, which curstack and curstackinfo follow */
	sp_u16 context_size;
	sp_u16 context_cv; /* the offset of blk_sub.cv */
	sp_u16 hash_aux;   /* its offset in a stash's body; 0 if it follows the buckets */
	sp_u16 try_flag;   /* CXp_TRY, or 0 */
};

#endif
