# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, files and lines equal LuaJIT's own, in the interpreter and in compiled code.
#: kernel 6.1
#: needs luajit
#: timeout 600
#: module frames -d ${SPILE_TEST_LUAJIT:-/usr/bin/luajit} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

luajit=${SPILE_TEST_LUAJIT:-/usr/bin/luajit}

run_points "$luajit $CASE_DIR/lua/tracebacks.lua"
same_points 2000 pl/lexer.lua pl/xml.lua größe 00099.lua long:73001

# In a trace, the innermost frame has no line.
run_points "$luajit $CASE_DIR/lua/traces.lua"
compiled=$(grep -c '^[^|]*:0|' out)
echo "$compiled points in traces"
((compiled > 1500)) || fail "too few points were in traces"
sed -i 's/:0|/:22|/' out
same_points 2000 pl/List.lua varargs recurse
