/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between 64-bit releases of CRuby. Each sp_u16 is an offset unless it says more. */
#ifndef SPILE_FORMATS_INTERPRETERS_RUBY_H
#define SPILE_FORMATS_INTERPRETERS_RUBY_H

#include "formats/interpreter_table.h"

struct sp_ruby_layout {
	sp_u16 frame_size;
	sp_u16 instruction_info; /* insns_info, in an iseq's body */
	sp_u16 info_size;	 /* of an entry there */
	sp_u16 embedded_text;	 /* in a string */
	/* parent_iseq, if a rescue, ensure or eval goes by its name, as from 3.4; else 0 */
	sp_u16 parent;
	struct sp_interpreter_symbol symbols; /* ruby_global_symbols, if it was found */
};

#endif
