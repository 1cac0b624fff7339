#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Unpacks packages of another architecture from this machine's apt sources. It needs no privilege
# and installs nothing: apt works on private lists, and dpkg's architectures stay as they are.
#
#   unpack-debian.sh ARCH FOLDER kernel [RELEASE]     a cloud kernel, its headers and their tools
#   unpack-debian.sh ARCH FOLDER packages NAME...     these and what they depend on: a sysroot
set -euo pipefail

die() {
	echo "$*" >&2
	exit 1
}

(($# >= 3)) || die "usage: ${0##*/} ARCH FOLDER {kernel [RELEASE] | packages NAME...}"
command -v apt-get >/dev/null || die "this is no Debian system: it has no apt-get"
architecture=$1 native=$(dpkg --print-architecture)
mkdir -p "$2"
folder=$(cd "$2" && pwd -P)
exec 9<"$folder"
flock 9
work=$(mktemp -d "$folder/.download.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,root}
touch "$work/status"

# The machine's hooks would act on its own lists and packages.
cat >"$work/apt.conf" <<CONF
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$architecture";
APT::Architectures { "$architecture"; "$native"; };
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Acquire::Retries "3";
Debug::NoLocking "true";
Dir::Cache "$work";
Dir::Cache::archives "archives";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::State::Lists "$work/lists";
Dir::State::status "$work/status";
Dir::State::extended_states "$work/extended_states";
CONF

apt_get() {
	apt-get -qq -c "$work/apt.conf" "$@"
}

dependencies_of() {
	apt-cache -c "$work/apt.conf" show --no-all-versions "$1:$architecture" 2>/dev/null |
		sed -n 's/^Depends: //p' | tr , '\n' | awk '{ sub(/:.*/, "", $1); print $1 }'
}

unpack_downloads() {
	printf '%s\0' "$work"/archives/*.deb |
		xargs -0 -P "$(nproc)" -I PACKAGE dpkg-deb -x PACKAGE "$work/root"
}

# A release, or a series such as 6.12; by default, the distribution's own kernel.
choose_release() {
	local release
	if [[ $1 == *-* ]]; then
		[[ -z $(dependencies_of "linux-headers-$1") ]] || echo "$1"
		return
	fi
	for release in $({
		dependencies_of "linux-headers-$1-cloud-$architecture"
		dependencies_of "linux-headers-cloud-$architecture"
	} | sed -n 's/^linux-headers-//p'); do
		if [[ -z $1 || $release == "$1".* ]]; then
			echo "$release"
			return
		fi
	done
}

kernel() {
	local release part parts=()
	release=$(choose_release "${1:-}" || true)
	[[ -n $release ]] || die "the apt sources offer no $architecture kernel ${1:-for the cloud}"
	[[ ! -e $folder/usr/src/linux-headers-$release/Module.symvers ]] || return 0
	echo "Downloading $release and its headers, to unpack them in $folder." >&2
	for part in $({ dependencies_of "linux-headers-$release" && dependencies_of "linux-image-$release"; } | sort -u); do
		case $part in
		linux-headers-* | linux-base-[0-9]* | linux-binary-* | linux-modules-*) parts+=("$part") ;;
		linux-kbuild-*) parts+=("$part:$native") ;; # these tools run here
		esac
	done
	(cd "$work/archives" && apt_get download "${parts[@]}" "linux-"{headers,image}"-$release")
	unpack_downloads
	# This file comes last: until it is there, an interrupted run does not count as done.
	mv "$work/root/usr/src/linux-headers-$release/Module.symvers" "$work"
	cp -alf "$work/root/." "$folder"
	mv "$work/Module.symvers" "$folder/usr/src/linux-headers-$release/"
}

packages() {
	local link target
	apt_get install --download-only -y "$@"
	unpack_downloads
	# A cross linker would follow these out of the sysroot.
	find "$work/root" -type l -lname '/*' -printf '%p\n%l\n' | while read -r link && read -r target; do
		ln -sfnr "$work/root$target" "$link"
	done
	cp -alf "$work/root/." "$folder"
}

case $3 in
kernel | packages) ;;
*) die "'$3' is neither 'kernel' nor 'packages'" ;;
esac
# A source that has nothing for this architecture must not stop the others from serving.
apt_get update || true
"${@:3}"
