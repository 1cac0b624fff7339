# The cache survives interruption, parallel runs and damage, and doing without it is no error.
#: timeout 600
. "$TESTLIB"

# The path also shows that spaces do no harm.
export XDG_CACHE_HOME="$PWD/the cache" TMPDIR="$PWD/temporary files"
mkdir "$TMPDIR"
entries=$XDG_CACHE_HOME/spile/v1

build() {
	stap -r "$RELEASE" -p4 --vp 0002 -m "$1" -e "probe begin { println($2); exit() }" >"$1.out" 2>"$1.log"
}

has_units() {
	compgen -G "$entries/unit-*" >/dev/null
}

compiled_units() {
	grep -ho '/runtime/[a-z_/]*\.c$' "$@"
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

build fresh 4 || fail "$(cat fresh.log)"
has fresh.log 'script\.c$'
lacks fresh.log '/runtime/.*\.c$'
cp fresh.ko original.ko

build fresh 4 || fail "$(cat fresh.log)"
has fresh.log 'using the cached module'
lacks fresh.log '^Running'
cmp fresh.ko original.ko || fail "the cached module differs"

units=("$entries"/unit-*)
truncate -s 100 "${units[0]}"
for entry in "${units[1]}" "$entries"/module-* "$entries"/features-*; do
	printf damage | dd of="$entry" bs=1 seek=64 conv=notrunc status=none
done
build fresh 4 || fail "$(cat fresh.log)"
[[ $(compiled_units fresh.log | wc -l) == 2 ]] || fail "not just the damaged units were compiled"
cmp fresh.ko original.ko || fail "the rebuilt module differs"

XDG_CACHE_HOME=/proc/unwritable build fresh 4 || fail "$(cat fresh.log)"
lacks fresh.log '^(ERROR|WARNING)'
cmp fresh.ko original.ko || fail "the module that was built without a cache differs"
rm -rf "$XDG_CACHE_HOME"
