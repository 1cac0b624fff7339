# A module holds the units that its script uses and no others, and says what it was built for.
#: kernel all
. "$TESTLIB"

run 0 stap -r "$RELEASE" -p4 -m plain -e 'probe begin { exit() }'
is out plain.ko
run 0 modinfo ./plain.ko
has out '^name: +plain$'
has out "^vermagic: +${RELEASE//+/\\+} "
run 0 readelf -p .spile.info plain.ko
has out "kernel_release=${RELEASE//+/\\+}$"
has out 'kernel_build_id=[0-9a-f]{40}$'
run 0 nm --undefined-only plain.ko
lacks out 'uprobe|kprobe|__fentry__| U sp_'

run 0 stap -r "$RELEASE" -p4 -m probing -e "probe process(\"$SAMPLES/app\").function(\"leaf\") { exit() }"
nm --undefined-only probing.ko | awk '$1 == "U" { print $2 }' | sort >needed
has needed '^uprobe_register'
if [[ $(modinfo -F vermagic ./probing.ko) == *modversions* ]]; then
	# Symbols with a version in the extended format are listed in a section of their own.
	{
		modprobe --dump-modversions probing.ko | cut -f 2
		readelf -p __version_ext_names probing.ko | sed -n 's/^ *\[ *[0-9a-f]*\]  //p'
	} 2>/dev/null | sort | comm -23 needed - >unversioned
	is unversioned ''
fi

run 0 stap -r "$RELEASE" -p4 -e 'probe begin { exit() }'
mv out first
run 0 stap -r "$RELEASE" -p4 -e 'probe begin { exit() }'
! cmp -s first out || fail "two runs of a script chose the same name"
