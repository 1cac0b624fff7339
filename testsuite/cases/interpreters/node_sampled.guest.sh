# SPDX-License-Identifier: GPL-2.0-or-later
# Samples of a running Node are complete and named, none lacks a caller, and a known split shows.
#: kernel 6.1
#: needs node
#: timeout 900
#: module samples -d $SAMPLES/v8-future -DSTP_NO_OVERLOAD -DMAXACTION=100000000 $CASE_DIR/jit/samples.stp
# shellcheck source=testsuite/cases/interpreters/jit/common.sh
. "$CASE_DIR/jit/common.sh"

# With a server's heap, V8 maps its built-in code a second time, next to the generated code.
node+=" --max-old-space-size=4096"

sample $((1000 * scale)) "$node $CASE_DIR/jit/split.js"
nearly_all_complete
split_is_right ';(work|copy|steps);' ';main;(sixty|thirty|ten);work;'

refused "$SAMPLES/v8-future" 'V8 99\.2' 'that version is not supported.*perf-basic-prof'
refused "$SAMPLES/v8-moved" 'V8 10\.2' 'it was built with an unknown layout'

if [[ -n ${SPILE_TEST_SERVER:-} ]]; then
	sample $((2000 * scale)) "$node $CASE_DIR/jit/server.js"
	nearly_all_complete
	has out ';parserOnIncoming;.*;serve;'
fi
