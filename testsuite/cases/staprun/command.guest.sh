# SPDX-License-Identifier: GPL-2.0-or-later
# -c, -x, -o and the exit statuses.
#: module quiet -e 'probe begin { printf("target %d\n", target()) } probe end { log("end") }'
#: module shell -e 'probe begin { system("echo from system >said"); exit() }'
. "$TESTLIB"

run 0 staprun quiet.ko -c "sh -c 'echo target \$\$'"
[[ $(sed -n 1p out) == "$(sed -n 2p out)" ]] || fail "target() is not the command: $(cat out)"
[[ $(sed -n 3p out) == end ]] || fail "the end probe did not come last: $(cat out)"

run 1 staprun quiet.ko -c 'exit 7'
is err 'WARNING: Child process exited with status 7'
has out '^end$'
run 1 staprun quiet.ko -c 'kill -SEGV $$; :'
has err '^WARNING: Child process exited with signal 11'

run 0 staprun -o 'a file' quiet.ko -c 'ls /proc/self/fd | wc -l' 3>&- 4>&-
is out "$(sh -c 'ls /proc/self/fd | wc -l' 3>&- 4>&-)"
has 'a file' '^end$'

run 0 staprun -T 0 -x $$ quiet.ko
is out "target $$"$'\n'end

run 1 staprun quiet.ko -c ./absent
has err "^ERROR: cannot run './absent': No such file"
is out ""
run 1 staprun quiet.ko -x 4000000
has err '^ERROR: there is no process 4000000'
is out ""
run 1 staprun quiet.ko -o absent/file -c 'touch ran'
has err "^ERROR: cannot write 'absent/file'"
[[ ! -e ran ]] || fail "the command ran although the script did not"

run 0 staprun shell.ko
is said 'from system'
