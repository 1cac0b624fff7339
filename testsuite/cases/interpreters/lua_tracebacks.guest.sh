# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, files and lines equal Lua's own, in each version.
#: kernel 6.1
#: needs lua5.4
#: timeout 600
#: module frames $(printf -- "-d %s " ${SPILE_TEST_LUA:-/usr/bin/lua5.[1-4]}) --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

for lua in ${SPILE_TEST_LUA:-/usr/bin/lua5.[1-4]}; do
	run_points "$lua $CASE_DIR/lua/tracebacks.lua"
	same_points 500 pl/lexer.lua pl/xml.lua größe 00099.lua long:73001
done
