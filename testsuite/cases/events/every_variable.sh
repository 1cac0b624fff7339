# SPDX-License-Identifier: GPL-2.0-or-later
# Every variable of every alias can be read, with the kernel's debuginfo if it has any and without.
#: kernel all
#: needs module:nfsd module:br_netfilter
. "$TESTLIB"

"$TOP/scripts/tapset-reference" --names | sed -n 's/^alias \(.*\)/probe \1 {}/p' |
	sed '/vm.write_shared_copy\|ioblock_trace.bounce/s/ {}/? {}/' >all.stp
[[ $(wc -l <all.stp) -gt 250 ]] || fail "too few aliases are listed"
# Before 5.11, modules have no BTF.
[[ $RELEASE != 5.10.* ]] || sed -i -E '/^probe (nfs|sunrpc|scsi)/d' all.stp
for without_debuginfo in 0 1; do
	SPILE_NO_KERNEL_DWARF=$without_debuginfo run 0 stap -r "$RELEASE" -u -w -p2 all.stp
done
