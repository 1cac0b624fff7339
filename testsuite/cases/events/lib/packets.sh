# SPDX-License-Identifier: GPL-2.0-or-later
# Runs packets.py for a probe's case, with the modules that it needs.
set -e
modprobe -a tun br_netfilter
for job; do
	/usr/bin/python3 -IS "$(dirname "$0")/packets.py" "$job"
done
modprobe -r br_netfilter
