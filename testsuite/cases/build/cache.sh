# The cache survives interruption, parallel runs and damage, and doing without it is no error.
#: timeout 600
. "$TESTLIB"

# The paths also show that nothing in them reaches make or a shell.
export MARK=$PWD/injected
# shellcheck disable=SC2016
odd=' $(shell touch $(MARK)) `touch $MARK`;touch $MARK;#%:,"'\'
export XDG_CACHE_HOME="$PWD/the cache$odd" TMPDIR="$PWD/temporary files$odd"
mkdir "$TMPDIR"
entries=$XDG_CACHE_HOME/spile/v1

build() {
	stap -r "$RELEASE" -p4 --vp 0002 -m "$1" -e "probe begin { println($2); exit() }" >"$1.out" 2>"$1.log"
}

has_units() {
	find "$entries" -name 'unit-*' | grep -q .
}

compiled_units() {
	grep -ho '/runtime/[a-z0-9_/]*\.c$' "$@"
}

stap -r "$RELEASE" -p4 -m killed -e 'probe begin { println(0); exit() }' &
await has_units
kill -KILL $!
wait

for number in 1 2 3; do
	build "parallel$number" "$number" &
	builders+=($!)
done
for builder in "${builders[@]}"; do
	wait "$builder" || fail "a parallel build failed: $(cat parallel*.log)"
done
compiled_units parallel*.log | sort | uniq -d >repeated
is repeated ''
cat parallel*.log >all.log
lacks all.log '/(array|timer|walk)\.c$|prelude\.h$'

build fresh 4 || fail "$(cat fresh.log)"
has fresh.log 'script\.c$'
lacks fresh.log '/runtime/[a-z0-9_/]*\.c$'
cp fresh.ko original.ko

build fresh 4 || fail "$(cat fresh.log)"
has fresh.log 'using the cached module'
lacks fresh.log '^Running'
cmp fresh.ko original.ko || fail "the cached module differs"

mapfile -t units < <(grep -l sp_ring_size "$entries"/unit-*; grep -l 'too many bytes for a memory dump' "$entries"/unit-*)
truncate -s 100 "${units[0]}"
for entry in "${units[1]}" "$entries"/module-* "$entries"/{archive,feature-macros}-*; do
	printf damage | dd of="$entry" bs=1 seek=64 conv=notrunc status=none
done
build fresh 4 || fail "$(cat fresh.log)"
[[ $(compiled_units fresh.log | wc -l) == 2 ]] || fail "not just the damaged units were compiled"
cmp fresh.ko original.ko || fail "the rebuilt module differs"

# Only what is new to a script is compiled, and that changes no other script's module.
build grown 'pid()' || fail "$(cat grown.log)"
has grown.log '/runtime/kernel/[a-z_/]*\.c$'
lacks grown.log '/(essentials|format|array)\.c$'
rm "$entries"/module-*
build fresh 4 || fail "$(cat fresh.log)"
cmp fresh.ko original.ko || fail "the module differs with more of the runtime cached"

XDG_CACHE_HOME=/proc/unwritable build fresh 4 || fail "$(cat fresh.log)"
lacks fresh.log '^(ERROR|WARNING)'
cmp fresh.ko original.ko || fail "the module that was built without a cache differs"

headers=$(stap --doctor --vm -r "$RELEASE" | awk '$2 == "headers" { path = $3 } END { print path }')
# shellcheck disable=SC2016
odd_headers=$PWD/'headers`touch$IFS$MARK`'
mkdir "$odd_headers"
ln -s "$headers"/{Makefile,Module.symvers,include} "$odd_headers"
run 1 stap -r "$odd_headers" -p4 -e 'probe begin { exit() }'
has err "^ERROR: the kernel's build system cannot work in"
[[ ! -e $MARK ]] || fail "a path was run as a command"
rm -rf "$XDG_CACHE_HOME"
