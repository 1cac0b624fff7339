# SPDX-License-Identifier: GPL-2.0-or-later
# Subs, files and lines equal those that caller() gives.
#: kernel 6.1
#: needs perl
#: timeout 600
#: module frames -d ${SPILE_TEST_PERL:-/usr/bin/perl} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

run_points "${SPILE_TEST_PERL:-/usr/bin/perl} $CASE_DIR/perl/tracebacks.pl"
same_points 2000 Pod/Simple ::BEGIN Größe::DESTROY '|lexical ' '(eval) (eval ' 10099.pl
