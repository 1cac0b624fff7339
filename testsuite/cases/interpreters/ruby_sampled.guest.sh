# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: kernel 6.1
#: needs ruby
#: timeout 600
#: module frames -d ${SPILE_TEST_RUBY:-/usr/bin/ruby} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

ruby="${SPILE_TEST_RUBY:-/usr/bin/ruby} --disable-gems"
yjit="$ruby --yjit --yjit-exec-mem-size=8"
possible='<main>;(rand;|(sixty|thirty|ten);(work;(sort_by;(each;(block in work;(scramble;([*%];)?)?)?)?)?)?)?'

run_samples "$ruby $CASE_DIR/ruby/split.rb" "$possible"
if $yjit -v 2>&1 | grep -q +YJIT; then
	run_samples "$yjit $CASE_DIR/ruby/split.rb" "$possible"
fi
