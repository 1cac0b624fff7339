# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: kernel 6.1
#: needs perl
#: timeout 600
#: module frames -d ${SPILE_TEST_PERL:-/usr/bin/perl} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

run_samples "${SPILE_TEST_PERL:-/usr/bin/perl} $CASE_DIR/perl/split.pl" \
	'\(main\);(main::(sixty|thirty|ten);(main::work;(main::(scramble|less);|\(eval\);(main::__ANON__;)?)?)?)?'
