# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: kernel 6.1
#: needs lua5.4
#: timeout 600
#: module frames $(printf -- "-d %s " ${SPILE_TEST_LUA:-/usr/bin/lua5.[1-4]}) --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

for lua in ${SPILE_TEST_LUA:-/usr/bin/lua5.[1-4]}; do
	run_samples "$lua $CASE_DIR/lua/split.lua" \
		'main chunk;((sixty|thirty|ten);(work;((scramble|<function:3>);)?)?)?'
done
