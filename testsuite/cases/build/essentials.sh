# SPDX-License-Identifier: GPL-2.0-or-later
# The files that are compiled as one unit share no static variable or macro by accident.
#: kernel 6.1
. "$TESTLIB"

TMPDIR=$PWD run 0 stap -r "$RELEASE" -k -p4 -m kept -e 'probe begin { exit() }'
mapfile -t command <"$(sed -n 's/^Keeping temporary directory "\(.*\)"$/\1/p' err)/command.txt"
# C joins two declarations of a variable in silence. Only this warning tells of it.
run 0 env -C "${command[@]}" -fsyntax-only -Wc++-compat "$TOP/runtime/essentials.c"
lacks err '/runtime/.*(duplicate declaration|redefined)'
