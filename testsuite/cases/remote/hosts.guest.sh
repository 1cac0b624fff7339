# SPDX-License-Identifier: GPL-2.0-or-later
# Several hosts at once, of which some cannot take part.
#: timeout 600
#: module warm - <$CASE_DIR/lib/hosts.stp
#: module warm_stacks --folded=unused $CASE_DIR/lib/stacks.stp $SAMPLES/app
. "$TESTLIB"
# shellcheck source=testsuite/cases/remote/lib/sshd.sh
. "$CASE_DIR/lib/sshd.sh"

run 1 stap -v --remote-prefix --remote ssh://admin@one --remote ssh://admin@closed:2223 \
	--remote chatty@three --remote ancient@old --remote plain@five --remote bare@six \
	--remote stranger@seven --remote direct:// - <"$CASE_DIR/lib/hosts.stp"
grep -E '^.: (begin|end)' out | sort >edges
is edges '0: begin 0 ssh://admin@one
0: end 0
2: begin 2 chatty@three
2: end 2
7: begin 7 direct://
7: end 7'
[[ $(grep -cE '^[027]: line [0-9]+ of a host, .* a pipe$' out) == 900 && $(wc -l <out) == 906 ]] ||
	fail "lines were lost or mixed"
[[ $(grep -c '^Pass 3: ' err) == 1 ]] || fail "not one translation for the hosts of one kernel: $(cat err)"
has err '^2: WARNING: third$'
has err '^ERROR: ssh://admin@closed:2223: cannot connect'
has err '^  \| .*Connection refused'
has err '^ERROR: kernel 2\.6\..* is too old'
has err '^ERROR: ancient@old: left out'
has err "hint: log in as root, or set SPILE_REMOTE_STAPRUN='sudo -n staprun'"
has err 'hint: install spile-runtime there'
has err '^ERROR: stranger@seven: cannot connect'
has err '^  \| .*Permission denied'
no_module || fail "a module outlived the run"

# Each run of app calls leaf() equally often, so the merged count is twice that of one.
profile=("$CASE_DIR/lib/stacks.stp" "$SAMPLES/app" -c "$SAMPLES/app")
run 0 stap --remote one --remote two --folded=sum "${profile[@]}"
run 0 stap --remote one --remote two --remote-prefix --folded=apart "${profile[@]}"
has sum '_start;.*main;.*leaf [0-9]+$'
sed -n 's/^one;//p' apart >first
sed -n 's/^two;//p' apart | cmp - first || fail "the hosts differ: $(cat apart)"
is sum "$(awk '{ $NF *= 2; print }' first)"
