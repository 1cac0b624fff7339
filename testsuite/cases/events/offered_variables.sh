# SPDX-License-Identifier: GPL-2.0-or-later
# Variables that SystemTap's aliases set and its manual leaves out do not pass as unset locals.
#: kernel all
#: needs module:nfsd module:br_netfilter
. "$TESTLIB"

while read -r alias variables; do
	# Before 5.11, modules have no BTF.
	[[ $RELEASE == 5.10.* && $alias =~ ^(nfs|sunrpc) ]] ||
		echo "probe $alias { printdln(\" \", pn(), ${variables// /, }) }"
done >all.stp <<'TEXT'
generic.fop.{read_iter,write_iter} buf
generic.fop.splice_read dev_major dev_minor
ipmib.{InReceives,OutRequests} SourceIsLocal
netfilter.{arp.in,bridge.forward} in_mac out_mac indev_mac_len outdev_mac_len ipproto_tcp
netfilter.arp.in family
netfilter.ip.forward in_mac tcphdr udphdr
tcp.receive seq ackseq window
tcpmib.CurrEstab state oldstate TCP_ESTABLISHED
nfs.aop.entries argstr s_id
nfs.aop.readfolio folio
nfs.aop.write_end pos count
nfs.fop.entries s_id attr_time filename pathname
nfs.fop.{read,write} buf len
nfs.fop.llseek maxbyte
nfs.fop.mmap vm_flags
nfs.proc.entries client
nfs.proc.create mode
nfs.proc3.read_setup inode fh
nfs.proc.{rename_done,handle_exception} argstr version
nfsd.proc.create createmode
sunrpc.entry argstr
sunrpc.sched.new_task flags
sunrpc.svc.destroy serv netcpconn
TEXT
run 0 stap -r "$RELEASE" -p2 all.stp
is err ""
