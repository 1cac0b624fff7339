# SPDX-License-Identifier: GPL-2.0-or-later
# Handlers are shared, and locks are taken late and only where they are needed.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

translate() {
	run 0 stap -r "$RELEASE" -p3 "$@"
}

# in_order REGEX...: the generated C has these, in this order.
in_order() {
	tr -d '\n' <out >joined
	has joined "$(printf '%s.*' "$@")"
}

for ((i = 1; i <= 300; i++)); do
	echo "probe many.a$i = timer.ms($i) { name = \"a$i\"; number = $i; unused = sprintf(\"$i %d\", pid()) }"
done >many.stp
echo 'global calls probe many.* { calls[name] += number }' >>many.stp
translate -w many.stp
[[ $(grep -c '^/\* probe many' out) == 1 ]] || fail "the aliases do not share one handler"
has out '"a300".* 300,'
lacks out 'sp_pid'

translate -e 'global g probe begin { g = 1 } probe timer.s(1) { println(g) }'
lacks out 'sp_lock'

translate -e 'global a probe begin { a[1] = 1 } probe timer.s(1) { foreach (k- in a) println(k) }'
has out 'sp_lock\('

translate -e 'global s, n probe timer.s(1) { n++; s <<< 1 } probe timer.s(2) { s <<< 1; println(n, @count(s)) }'
in_order 'g_s_lock, .accumulates = 1 },\s*\{ &g_n_lock }' 'g_s_lock },\s*\{ &g_n_lock }'

translate -e 'global n probe timer.s(1) { if (pid() == 1) n++ }'
in_order 'handler_1\(' 'sp_pid\(c\)' 'sp_lock\(' 'g_n\+\+'

translate -e "global s, n probe process(\"$SAMPLES/app\").function(\"leaf\") { s[n++] = ubacktrace() }"
in_order 'handler_1\(' 'ubacktrace\(c\)' 'sp_lock\(' 'g_n\+\+'

translate -e 'global n probe timer.s(1) { n++ }'
has out 'reserve_size = 0,'
lacks out '#include <linux'
