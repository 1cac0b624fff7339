# SPDX-License-Identifier: GPL-2.0-or-later
set -e
modprobe -a nfsd nfsv3 nfsv4
/usr/bin/python3 -IS "$(dirname "$0")/nfs.py"
