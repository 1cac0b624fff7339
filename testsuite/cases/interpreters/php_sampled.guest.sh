# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: kernel 6.1
#: needs php
#: timeout 600
#: module frames -d ${SPILE_TEST_PHP:-/usr/bin/php} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

run_samples "${SPILE_TEST_PHP:-/usr/bin/php} -n $CASE_DIR/php/split.php" \
	'\{main\};(mt_rand;|(sixty|thirty|ten);(work;(usort;(less;)?|(iterator_to_array;)?(numbers;(scramble;)?)?))?)?'
