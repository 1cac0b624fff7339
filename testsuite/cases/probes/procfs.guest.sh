#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Two scripts share /proc/systemtap, and the last to leave removes it, even if it is killed.
#: module one $CASE_DIR/scripts/procfs.stp
#: module two $CASE_DIR/scripts/procfs.stp
. "$TESTLIB"

is_ready() { [[ $(cat "/proc/systemtap/$1/command") == empty ]]; }

staprun one.ko &
one=$!
staprun two.ko &
two=$!
await is_ready one
await is_ready two

cd /proc/systemtap/one || fail "no folder"
echo hello >./command
is command "got hello"
is deep/er/text "got hello"
is ../two/command empty
[[ $(wc -c <long) == 4000 ]] || fail "long has $(wc -c <long) bytes"
has short '^more tha'
has command 'is too long for its [0-9]+ bytes; raise .maxsize'
[[ $(stat -c %a command deep/er/text stop | xargs) == "600 444 200" ]] || fail "wrong modes"
! cat stop 2>/dev/null || fail "a file without a read probe was read"
echo >stop
cd /
wait $one || fail "the first script failed"
[[ $(ls /proc/systemtap) == two ]] || fail "the folder holds $(ls /proc/systemtap)"

kill -9 $two
await test ! -e /sys/module/two
[[ ! -e /proc/systemtap ]] || fail "the shared folder is left"
