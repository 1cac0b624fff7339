# SPDX-License-Identifier: GPL-2.0-or-later
# A Rust panic passes through functions that have return probes.
#: needs rustc
#: module program $CASE_DIR/scripts/all_returns.stp $SAMPLES/panics '*pani*'
# shellcheck source=testsuite/cases/probes/lib/unchanged.sh
. "$CASE_DIR/lib/unchanged.sh"

unchanged program "$SAMPLES/panics"
