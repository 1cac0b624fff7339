# SPDX-License-Identifier: GPL-2.0-or-later
# Python raises exceptions and runs generators with return probes on its evaluator.
#: needs /usr/bin/python3
#: module program $CASE_DIR/scripts/all_returns.stp /usr/bin/python3 '*PyE[rv]*'
# shellcheck source=testsuite/cases/probes/lib/unchanged.sh
. "$CASE_DIR/lib/unchanged.sh"

cat >script.py <<'END'
def halves():
    for n in (2, 0):
        try:
            yield 4 // n
        except ZeroDivisionError as error:
            yield error
print(*halves())
END
unchanged program '/usr/bin/python3 -IS script.py'
