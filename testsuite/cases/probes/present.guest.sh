# SPDX-License-Identifier: GPL-2.0-or-later
# process.begin fires in a process that was there before, though it sleeps or makes no system call.
#: module present $CASE_DIR/scripts/present.stp /bin/bash
. "$TESTLIB"

mkfifo /run/present
bash -c ': >sleeping; read -r line </run/present && echo "$line" >heard' &
await test -e sleeping
await grep -q '^State:.S' /proc/$!/status
run 0 staprun present.ko -x $!
is out 'bash 1 1'
echo undisturbed >/run/present
wait $!
is heard undisturbed
rm /run/present

bash -c ': >spinning; while :; do :; done' &
await test -e spinning
run 0 staprun present.ko -x $!
kill $!
is out 'bash 1 1'
