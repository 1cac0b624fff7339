# SPDX-License-Identifier: GPL-2.0-or-later
# A script reads standard input by bytes and by lines, and moves on to its next output file.
#: module input $CASE_DIR/scripts/input.stp
. "$TESTLIB"

printf 'é one\n\nswitch\nend\n' | run 0 staprun input.ko -o lines
is lines $'line: é one\nline: \nline: switch'
is lines.1 $'line: end\n19 bytes'
