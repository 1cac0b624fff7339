# SPDX-License-Identifier: GPL-2.0-or-later
. "$TESTLIB"
. "$TOP/packaging/completion.bash"

# offers WORD...: what completing the last word gives, as bash would ask for it.
offers() {
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
	_spile_complete "$1" "${*: -1}" "${*: -2:1}"
	printf '%s\n' "${COMPREPLY[@]}" >offered
}

offers stap --rem
is offered $'--remote\n--remote-prefix'
offers stap -
has offered '^-F$'
offers staprun --f
is offered $'--flamegraph\n--folded'
offers stap --example cpu-p
is offered cpu-profile
offers stap -r "$RELEASE" -l syscall.openat
has offered '^syscall\.openat2$'
offers stap -r "$RELEASE" -L kernel.tr
has offered '^kernel\.trace\("$'
offers stap -r "$RELEASE" -L 'kernel.trace("sched_swi'
is offered 'kernel.trace("sched_switch")'
offers stap -r "$RELEASE" -l "process(\"$SAMPLES/app\").function(\"lea"
is offered "process(\"$SAMPLES/app\").function(\"leaf\")"
offers stap -r "$RELEASE" -e 'global n; probe begin, scheduler.cpu_o'
has offered '^global n; probe begin, scheduler\.cpu_off$'
# shellcheck disable=SC2016
offers stap -r "$RELEASE" -l 'syscall.$(touch injected)'
[[ ! -e injected ]] || fail "a word was run as a command"
