# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: kernel 6.1
#: needs luajit
#: timeout 600
#: module frames -d ${SPILE_TEST_LUAJIT:-/usr/bin/luajit} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

for mode in -jon -joff; do
	run_samples "${SPILE_TEST_LUAJIT:-/usr/bin/luajit} $mode $CASE_DIR/lua/split.lua" \
		'main chunk;((sixty|thirty|ten);(work;((scramble|<function:3>);)?)?)?'
done
