# SPDX-License-Identifier: GPL-2.0-or-later
# KCSAN watches our modules, and its reports reach the suite. Else the other cases would prove nothing.
#: needs config:KCSAN
#: module racy -g -DSTP_NO_OVERLOAD -e '%{ static long shared; %} function race() %{ for (int i = 0; i < 1000; i++) { shared++; barrier(); } %} probe syscall.getppid { race() }'
#: log~ BUG: KCSAN: data-race in .*\[racy\]
#: log~ ^
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

run 0 staprun racy.ko -c "$SAMPLES/hammer 2 2000 getppid"
