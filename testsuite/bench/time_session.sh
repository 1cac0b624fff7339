# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Runs a tracer until it prints "event", interrupts it, and prints the time of each step.
# It needs load_start.c in LD_PRELOAD.
set -m
timeout=120 # seconds
started=$EPOCHREALTIME
loading=
coproc { exec "$@" 2>&1; }
tracer=$!
exec 3<&"${COPROC[0]}"
while read -t "$timeout" -r line <&3 && [[ $line != event ]]; do
	[[ $line != 'loading '* ]] || loading=${line#* }
done
event=$EPOCHREALTIME
if [[ $line != event || -z $loading ]]; then
	echo "$1 did not report its load and then an event"
	kill -KILL "$tracer"
	exit 1
fi
interrupted=$EPOCHREALTIME
kill -INT "$tracer"
while read -t "$timeout" -r line <&3; status=$? && ((status == 0)); do :; done
if ((status > 128)); then
	echo "$1 did not end when it was interrupted"
	kill -KILL "$tracer"
	exit 1
fi
wait "$tracer" || exit
ended=$EPOCHREALTIME
printf '%s %s\n' started "$started" loading "$loading" event "$event" interrupted "$interrupted" ended "$ended"
