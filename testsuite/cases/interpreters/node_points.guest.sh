# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, scripts and lines equal Error().stack's: interpreted, in each tier of compiled code and
# deoptimized, through native code, and after scripts are collected.
#: kernel 6.1
#: needs node
#: timeout 900
#: module points -DSTP_NO_OVERLOAD -DMAXACTION=100000000 $CASE_DIR/jit/points.stp
# shellcheck source=testsuite/cases/interpreters/jit/common.sh
. "$CASE_DIR/jit/common.sh"

run 0 staprun points.ko -s 32 -c "$node --expose-gc $CASE_DIR/jit/points.js $scale"
is err ""
has out '\|Module\._compile node:internal/modules/cjs/loader:'
has out '\|map :0\|'
# V8's stack starts at the caller of readSync(). Built-in functions have no file. Node's own have a
# line only if their text is in memory, and V8 calls some of them by a name that they got later.
sed -Ei 's/\|[^|]* node:([^|:]*):[0-9]+/|node:\1/g' expected
sed -Ei 's/ readSync node:fs:[0-9]+\|/ /; s/\|[^|]* :0//g; s/\|[^|]* node:([^|:]*):[0-9]+/|node:\1/g' out
same_points 2000 'get area' größe𝒳 helpers.nested.inferred 'm23 made23.js' 'evaluated <anonymous>:2' node:internal/timers
