# SPDX-License-Identifier: GPL-2.0-or-later
# Programs that unwind, jump and switch stacks cannot tell that all of libc has return probes.
#: timeout 600
#: module libc $CASE_DIR/scripts/all_returns.stp /lib/$(gcc -print-multiarch)/libc.so.6 '*'
#: module program $CASE_DIR/scripts/all_returns.stp $SAMPLES/unwinders '*'
# shellcheck source=testsuite/cases/probes/lib/unchanged.sh
. "$CASE_DIR/lib/unchanged.sh"

cat >script <<'END'
leave() { return $1; }
trap 'echo trapped' USR1
kill -USR1 $$
leave 3 || echo "left with $?"
echo "$(exit 4; echo unseen)" $?
END
unchanged program "$SAMPLES/unwinders"
unchanged libc "$SAMPLES/unwinders && bash script"
