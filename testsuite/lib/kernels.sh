# SPDX-License-Identifier: GPL-2.0-or-later
# Finds the kernels to test on, installed or unpacked by ./dev.

# shellcheck disable=SC2034 # for the scripts that read this file
TEST_SERIES=(6.1 6.12)

# Not in the checkout, because the kernel's build system allows no space in its path.
UNPACKED=${SPILE_UNPACK_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/spile/kernels}
if [[ -z ${SPILE_KERNEL_PATH:-} ]]; then
	export SPILE_KERNEL_PATH=/:$UNPACKED
fi

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

kernel_roots() {
	tr : '\n' <<<"$SPILE_KERNEL_PATH" | sed 's|/*$||'
}

# Prints the newest release in a series, or the release itself, that has an image and headers.
find_kernel() {
	local root image release
	while IFS= read -r root; do
		# shellcheck disable=SC2231 # the series may be a pattern
		for image in "$root"/boot/vmlinuz-$1 "$root"/boot/vmlinuz-$1.*; do
			release=${image##*/vmlinuz-}
			if [[ -r $image && (-e $root/usr/src/linux-headers-$release/Module.symvers ||
				-e $root/lib/modules/$release/build/Module.symvers) ]]; then
				echo "$release"
			fi
		done
	done < <(kernel_roots) | sort -V | tail -n 1 | grep .
}

# Prints the path of a release's vmlinux with DWARF.
find_kernel_debuginfo() {
	local root
	while IFS= read -r root; do
		if [[ -r $root/usr/lib/debug/boot/vmlinux-$1 ]]; then
			echo "$root/usr/lib/debug/boot/vmlinux-$1"
			return 0
		fi
	done < <(kernel_roots)
	return 1
}

# kernel_has_module RELEASE NAME: whether it is built in or can be loaded.
kernel_has_module() {
	local root
	while IFS= read -r root; do
		grep -qsE "/${2//[-_]/[-_]}\.ko" "$root/lib/modules/$1"/modules.{order,builtin} && return
	done < <(kernel_roots)
	return 1
}

# aim_modprobe RELEASE: in a guest, makes modprobe find the modules of that release, which may be only unpacked.
aim_modprobe() {
	local root
	while IFS= read -r root; do
		[[ -e $root/lib/modules/$1/modules.dep ]] || continue
		[[ -z $root ]] || export MODPROBE_OPTIONS="-d $root"
		return 0
	done < <(echo && kernel_roots)
}
