# SPDX-License-Identifier: GPL-2.0-or-later
# A stripped program's static functions and variables come from wherever its debug file is.
#: needs dwz
#: needs python3
# shellcheck disable=SC2016
. "$TESTLIB"

unset DEBUGINFOD_URLS
export DEBUGINFOD_CACHE_PATH=$PWD/downloads no_proxy=127.0.0.1

finds() {
	run 0 stap -r "$RELEASE" -L "process(\"./$1\").function(\"visit\")"
	has out '"visit@.*values.c:[0-9]+"\) \$item:item_handle '
	run 0 stap -r "$RELEASE" -p2 -e "probe process(\"./$1\").function(\"visit\")"' {
		println($item->corner->x, @var("primes")[1], @enum("GREEN")) }'
}

misses() {
	run 1 stap -r "$RELEASE" -p2 -e "probe process(\"./$1\").function(\"visit\") { next }"
	has err "$2"
}

build_id() { eu-readelf -n "$1" | sed -n 's/.*Build ID: //p'; }

# serve FILE: puts it where a debuginfod client asks for it.
serve() { install -D "$1" "served/buildid/$(build_id "$1")/debuginfo"; }

objcopy --only-keep-debug --compress-debug-sections "$SAMPLES/values" values.debug
objcopy --strip-all "$SAMPLES/values" bare
objcopy --add-gnu-debuglink=values.debug bare linked
id=$(build_id bare)
finds linked
misses bare 'with -g'

install -D values.debug "tree/.build-id/${id:0:2}/${id:2}.debug"
SYSTEMTAP_DEBUGINFO_PATH=$PWD/tree finds bare

objcopy --only-keep-debug "$SAMPLES/values-O0" values.debug
misses linked 'values.debug is from another build'

cp "$SAMPLES/values" first
cp "$SAMPLES/values-O0" second
dwz -m common -M "$PWD/common" first second || fail "dwz failed"
finds first
finds second

objcopy --only-keep-debug first values.debug
serve values.debug
serve common
rm common
python3 -u -m http.server --bind 127.0.0.1 --directory served 0 >announced 2>requests &
trap 'kill $!' EXIT
await grep -q port announced
url=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\).*/\1/p' announced)
DEBUGINFOD_URLS=$url finds bare
has requests "$id/debuginfo.* 200"

trap - EXIT
kill $!
wait $!
rm -r downloads
DEBUGINFOD_URLS=$url misses bare 'no match'
