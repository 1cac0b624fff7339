# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # the cases use these
# `make check-interpreters` sets the variable.
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

python="${SPILE_TEST_PYTHON:-/usr/bin/python3} -BIS"
programs=$CASE_DIR/python
