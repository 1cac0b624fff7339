/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two halves of CRuby's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_RUBY_H
#define SPILE_CORE_INTERPRETERS_RUBY_H

#include "calls.h"
#include "formats/interpreters/ruby.h"

/*
 * A site's code is an iseq, and its position the frame's pc, or 0 if that is not known. For a
 * method in C, the code is its method entry and the extra word is 1.
 */
bool sp_ruby_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

#endif
