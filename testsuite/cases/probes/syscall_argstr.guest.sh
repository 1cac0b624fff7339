# SPDX-License-Identifier: GPL-2.0-or-later
# name and argstr for ordinary, zero, negative and bad arguments. Each line of the files has a call
# and its text. SystemTap 5.6 prints the same for the agreed ones, and not for the corrected ones.
#: module calls $CASE_DIR/syscalls/print.stp
. "$TESTLIB"

here=$PWD
# In memory, so that no call sleeps on the host's files and is taken for blocked.
mkdir /dev/shm/player
cd /dev/shm/player || fail "there is no /dev/shm"
cp "$SAMPLES"/syscall_player{,-32} .
for file in agreed-64 corrected-64 agreed-32; do
	player=./syscall_player-${file#*-}
	staprun "$here/calls.ko" -o got -c "${player%-64} $CASE_DIR/syscalls/$file.txt" ||
		fail "$file could not be played"
	cut -f2 "$CASE_DIR/syscalls/$file.txt" | diff - got >&2 || fail "$file differs"
done
rm -r /dev/shm/player
