# SPDX-License-Identifier: GPL-2.0-or-later
# Labels, files and lines equal those of caller_locations, with YJIT if Ruby has it.
#: kernel 6.1
#: needs ruby
#: timeout 600
#: module frames -d ${SPILE_TEST_RUBY:-/usr/bin/ruby} --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

ruby="${SPILE_TEST_RUBY:-/usr/bin/ruby} --disable-gems"
yjit="$ruby --yjit --yjit-exec-mem-size=8"
! $yjit -v 2>&1 | grep -q +YJIT || ruby=$yjit

run_points "$ruby $CASE_DIR/ruby/tracebacks.rb" $((100 * scale + 2))
# Ruby gives a method in C, and some of its own in Ruby, the place of their caller.
perl -i -pe 's/<internal:[^|]*/:0/g; 1 while s/ :0\|(?=[^|]* ([^ |]+:\d+)\|)/ $1|/g' out expected
same_points 2000 optparse.rb pp.rb größe sort_by 10099.rb long.rb:3001
