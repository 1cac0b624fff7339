# SPDX-License-Identifier: GPL-2.0-or-later
# A JavaScript exception passes through a native function that has a return probe.
#: needs node
#: timeout 600
#: module program $CASE_DIR/scripts/all_returns.stp $(ldd $(command -v node) | grep -o '/[^ ]*/libnode[^ ]*' || command -v node) '_ZN2v88internal*Builtin_Json*'
# shellcheck source=testsuite/cases/probes/lib/unchanged.sh
. "$CASE_DIR/lib/unchanged.sh"

echo 'for (const text of ["1", "{"]) try { console.log(JSON.parse(text)) } catch (e) { console.log(e.name) }' >script.js
unchanged program 'node script.js'
