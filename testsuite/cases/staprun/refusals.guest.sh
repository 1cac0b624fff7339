# SPDX-License-Identifier: GPL-2.0-or-later
# A module that cannot be run here gets one message, with its remedy.
#: module hello -e 'probe begin { log("hello"); exit() }'
. "$TESTLIB"

refused() {
	local pattern=$1
	shift
	run 1 "$@"
	has err "^ERROR: $pattern"
	has err '^  hint: '
	(($(wc -l <err) == 2)) || fail "more than one message: $(cat err)"
	is out ""
}

sed 's/kernel_release=./kernel_release=4/' hello.ko >other.ko
refused "module hello was built for kernel 4.*, but this machine runs $(uname -r | sed 's/+/./')" \
	staprun other.ko
sed -E 's/kernel_build_id=[0-9a-f]{8}/kernel_build_id=00000000/' hello.ko >rebuilt.ko
refused 'module hello was built for another build of kernel' staprun rebuilt.ko
sed 's/protocol=1/protocol=9/' hello.ko >newer.ko
refused "'newer.ko' needs protocol version 9" staprun newer.ko
head -c 5000 hello.ko >cut.ko
refused "'cut.ko' is not a whole module" staprun cut.ko
refused "'/bin/sh' is not a whole module" staprun /bin/sh
refused "cannot read 'absent.ko'" staprun absent.ko
refused "loading a module takes root's privilege" \
	setpriv --bounding-set=-sys_module --inh-caps=-sys_module staprun hello.ko
refused "'soon' is not a valid value for -T" staprun -T soon hello.ko
refused "-c and -x both name a target" staprun -c true -x 1 hello.ko
refused "Spile's staprun has no option -q" staprun -q hello.ko

cp hello.ko 'another name.ko'
run 0 staprun 'another name.ko'
is out hello
