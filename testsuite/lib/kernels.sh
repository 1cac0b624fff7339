# SPDX-License-Identifier: GPL-2.0-or-later
# Finds the kernels to test on, installed or unpacked by ./dev.

# shellcheck disable=SC2034 # for the scripts that read this file
NEWEST_DEBIAN=trixie
THIS_DEBIAN=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# The kernels that each release is tested with. The first gets the whole suite.
declare -A SERIES_OF=([bullseye]=5.10 [bookworm]='6.1 6.12' [trixie]='newest 6.12-rt')
read -ra TEST_SERIES <<<"${SERIES_OF[${THIS_DEBIAN:-other}]:-newest}"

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

# is_in_series RELEASE SERIES. A series is a version such as 6.12, or "newest" for any. With "-rt"
# after it, it holds the PREEMPT_RT kernels, and otherwise the rest. A release stands for itself.
is_in_series() {
	local version=${2%-rt}
	[[ $1 != "$2" ]] || return 0
	[[ $version == newest || $1 == "$version".* ]] || return 1
	if [[ $2 == *-rt ]]; then [[ $1 == *-rt-* ]]; else [[ $1 != *-rt-* ]]; fi
}

# Of the releases on standard input, prints the newest in a series. Fails if there is none.
newest_in_series() {
	local release
	while IFS= read -r release; do
		if is_in_series "$release" "$1"; then echo "$release"; fi
	done | sort -V | tail -n 1 | grep .
}

# Prints the newest release in a series that has an image and headers.
find_kernel() {
	local root modules release
	while IFS= read -r root; do
		for modules in "$root"/lib/modules/*; do
			release=${modules##*/}
			if [[ (-r $root/boot/vmlinuz-$release || -r $modules/vmlinuz) &&
				(-e $root/usr/src/linux-headers-$release/Module.symvers ||
				-e $modules/build/Module.symvers) ]]; then
				echo "$release"
			fi
		done
	done < <(kernel_roots) | newest_in_series "$1"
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

# kernel_has_option RELEASE NAME: whether CONFIG_NAME is on.
kernel_has_option() {
	local root
	while IFS= read -r root; do
		grep -qs "^CONFIG_$2=" "$root/boot/config-$1" "$root/lib/modules/$1"/{config,build/.config} && return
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
