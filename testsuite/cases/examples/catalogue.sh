# Each example is listed with its question, is documented, and is run by a case.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 stap --example
for path in "$TOP"/examples/*.stp; do
	name=$(basename "$path" .stp)
	has out "^$name +[A-Z].*\?$"
	has "$path" "^//   stap --example $name\b"
	has "$TOP/docs/examples.md" "^\| \[$name\]"
	grep -qE -- "^#: module .* --example $name( |$)" "$CASE_DIR"/../*/*.guest.sh || fail "no case runs $name"
done

run 0 stap -r "$RELEASE" -p1 --example exec-log.stp
has out sched_process_exec
run 1 stap --example cpu-profil
has err 'did you mean cpu-profile\?'
