#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Each misuse of a counter gets its own diagnostic.
. "$TESTLIB"

translate() {
	run "$1" stap -r "$RELEASE" -p2 -c "$SAMPLES/probed" \
		-e "probe perf.sw.task_clock.process.counter(\"c\") {} $2"
}

translate 1 'probe process.function("main") { println(@perf("d")) }'
has err "there is no counter 'd'.*\[unknown-counter\]"
translate 1 'probe timer.s(1) { println(@perf("c")) }'
has err "only in a probe on a program's code.*\[misplaced-operator\]"
translate 1 'probe perf.sw.page_faults.counter("c") {}'
has err "'c' counts another event.*\[duplicate-counter\]"
translate 0 'probe perf.sw.page_faults.counter("d") { println(1) }'
has err "never runs.*\[counter-handler\]"
