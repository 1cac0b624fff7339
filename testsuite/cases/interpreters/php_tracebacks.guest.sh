# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, files and lines equal those of debug_backtrace().
#: kernel 6.1
#: needs php
#: timeout 600
#: module frames -d ${SPILE_TEST_PHP:-/usr/bin/php} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

run_points "${SPILE_TEST_PHP:-/usr/bin/php} -n $CASE_DIR/php/tracebacks.php" $((60 * scale))
same_points 2000 Twig/Template.php Base::größe class@anonymous '|delegate' "eval()'d" 00049.php
