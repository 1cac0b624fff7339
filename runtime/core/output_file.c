// SPDX-License-Identifier: GPL-2.0-or-later
/* The request is part of the output, so that it divides that at the right place. */
#include "output_file.h"

void sp_switch_file(struct sp_context *c)
{
	sp_stage_record(c, SP_RECORD_SWITCH_FILE, 0);
}
