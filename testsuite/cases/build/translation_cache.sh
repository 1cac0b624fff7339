# SPDX-License-Identifier: GPL-2.0-or-later
# An unchanged script is not translated again, and any change to what went into it is noticed.
. "$TESTLIB"

# build cached|fresh WORDS...
build() {
	local expected=$1 found=fresh
	shift
	run 0 stap -r "$RELEASE" -p4 -v -m kept "$@"
	! grep -q 'Pass 3: using cached translation' err || found=cached
	[[ $found == "$expected" ]] || fail "the translation is $found: $*"
}

# The folder's name keeps the keys apart from those of earlier runs.
library=$(mktemp -d "$PWD/library.XXXXXX")
echo 'function answer() { return "first answer" }' >"$library/answer.stp"
echo 'probe syscall.getppid { println(answer(), @1); print_ubacktrace() }' >script.stp
build fresh -I "$library" script.stp one
cp kept.ko original.ko
build cached -I "$library" script.stp one
cmp kept.ko original.ko || fail "the cached translation gave another module"

build fresh -I "$library" script.stp 'other argument'
has kept.ko 'other argument'
build fresh -DMAXACTION=7 -I "$library" script.stp one
sed -i s/first/later/ "$library/answer.stp"
build fresh -I "$library" script.stp one
has kept.ko 'later answer'
sed -i s/getppid/getpgid/ script.stp
build fresh -I "$library" script.stp one
has kept.ko getpgid
build fresh --disable-cache -I "$library" script.stp one

for _ in 1 2; do
	build fresh -I "$library" -e 'probe begin { println(never + 1) }'
	has err 'never-assigned'
	build fresh -I "$library" -e "probe process(\"$SAMPLES/app\").function(\"leaf\") { exit() }"
	build fresh -I "$library" -e "probe process(\"$SAMPLES/app\").begin { exit() }"
	build fresh -I "$library" -e 'probe begin { println(&@cast(0, "stat", "<sys/stat.h>")->st_size) }'
done
