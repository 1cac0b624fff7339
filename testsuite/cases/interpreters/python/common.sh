# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # the cases use these
# `make check-interpreters` sets the two variables.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

python="${SPILE_TEST_PYTHON:-/usr/bin/python3} -BIS"
scale=${SPILE_TEST_SCALE:-1}
programs=$CASE_DIR/python
