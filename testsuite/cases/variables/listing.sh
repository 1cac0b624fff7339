# SPDX-License-Identifier: GPL-2.0-or-later
# -L shows the variables that can be read, with their types, from DWARF and from BTF alone.
# Modules have BTF since 5.11.
#: kernel 5.11+
# shellcheck source=testsuite/lib/case.sh disable=SC2016
. "$TESTLIB"

list() {
	run 0 stap -r "$RELEASE" -L "$1"
}

list "process(\"$SAMPLES/values\").function(\"visit\")"
has out '"visit@/.*/values.c:[0-9]+"\) \$item:item_handle \$opaque:void\* \$numbers:int\*$'
list "process(\"$SAMPLES/values\").function(\"by_value\").return"
has out '\.return \$return:struct point \$point:struct point \$mixed:struct mixed '
list "process(\"$SAMPLES/values\").statement(\"forgetful@values.c+3\")"
lacks out lost
list "process(\"$SAMPLES/values-O0\").statement(\"forgetful@values.c+3\")"
has out '\$lost:int$'
list "process(\"$SAMPLES/classes\").function(\"zoo::fe*\")"
has out '\$eater:class animal const& \$portions:int& \$held:struct guard '

export SPILE_NO_KERNEL_DWARF=1
list 'kernel.function("vfs_read")'
is out 'kernel.function("vfs_read") $file:struct file* $buf:char* $count:size_t $pos:loff_t*'
list 'module("dummy").function("dummy_xmit")'
has out '\$skb:struct sk_buff\* \$dev:struct net_device\*$'
run 1 stap -r "$RELEASE" -p2 -e 'probe kernel.function("vfs_read") { println($ret) }'
has err 'without DWARF only parameters are known; unset SPILE_NO_KERNEL_DWARF'
run 1 stap -r "$RELEASE" -p2 -e 'probe kernel.function("vfs_raed") { next }'
has err 'did you mean "vfs_read"'
