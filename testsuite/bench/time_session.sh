# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Runs a tracer until it prints "event", interrupts it, and prints the time of each step.
set -m
started=$EPOCHREALTIME loading=$EPOCHREALTIME
coproc { exec "$@"; }
tracer=$!
exec 3<&"${COPROC[0]}"
while read -r line <&3 && [[ $line != event ]]; do
	# bpftrace has compiled its program by now; a module is compiled before staprun starts.
	[[ $line != Attaching* ]] || loading=$EPOCHREALTIME
done
event=$EPOCHREALTIME
[[ $line == event ]] || exit 1
interrupted=$EPOCHREALTIME
kill -INT "$tracer"
while read -r line <&3; do :; done
wait "$tracer" || exit
ended=$EPOCHREALTIME
printf '%s %s\n' started "$started" loading "$loading" event "$event" interrupted "$interrupted" ended "$ended"
