/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two halves of Perl's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_PERL_H
#define SPILE_CORE_INTERPRETERS_PERL_H

#include "calls.h"
#include "formats/interpreters/perl.h"

/*
 * A site's code is a CV or one of these two, and its position a COP. Its extra word is the op that
 * its callee returns to, or with SP_PERL_IS_RUNNING the op that it is at.
 */
enum {
	SP_PERL_MAIN = 1,
	SP_PERL_EVAL
};
#define SP_PERL_IS_RUNNING 1ULL

bool sp_perl_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

#endif
