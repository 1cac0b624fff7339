# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # ./dev reads the lists
# Gets Debian's packages for ./dev. Tools are installed. Kernels are only unpacked, under
# $UNPACKED, because installing one would change what the machine boots.

BUILD_PACKAGES=(
	autoconf automake bison flex gcc libbpf-dev libc6-dev libdw-dev libelf-dev libiberty-dev
	liblz4-dev liblzma-dev libseccomp-dev libxxhash-dev libzstd-dev make pkg-config zlib1g-dev
)
GUEST_PACKAGES=(kmod qemu-system-x86 uidmap)
TEST_PACKAGES=(
	clang dejagnu dwz elfutils g++ gdb golang-go libc6-dbg lld openssh-client openssl procps python3
	systemtap-sdt-dev xz-utils
)
ARM_PACKAGES=(libc6-dev-arm64-cross libc6-dev-armhf-cross qemu-system-arm)
LINT_PACKAGES=(clang-format clang-tidy shellcheck)
BENCH_PACKAGES=(bpftrace g++ libunwind8 linux-perf python3 systemtap time)

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
		-o Acquire::Retries=3 "$@"
}

update_lists() {
	command -v apt-get >/dev/null || die "this needs Debian; see docs/building.md for other systems"
	[[ -n ${lists_are_fresh:-} ]] || apt_get update
	lists_are_fresh=1
}

install_packages() {
	local package missing=()
	for package in "$@"; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			missing+=("$package")
	done
	((${#missing[@]} > 0)) || return 0
	echo "Installing ${missing[*]}"
	update_lists
	apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's gcc-multilib conflicts with every cross compiler, for the sake of one link that -m32
# needs. Its versioned part does not, and cross compilers never look where the link is put here.
install_compilers() {
	local gcc
	gcc=gcc-$(gcc -dumpversion)
	install_packages "$gcc"-{multilib,aarch64-linux-gnu,arm-linux-gnueabihf} "${ARM_PACKAGES[@]}"
	[[ -e /usr/include/asm || -e /usr/local/include/asm ]] ||
		as_root ln -s "/usr/include/$(gcc -print-multiarch)/asm" /usr/local/include/asm
}

# The packages that one depends on directly, without their alternatives.
dependencies_of() {
	apt-cache show --no-all-versions "$@" | sed -n 's/^Depends: //p' | tr , '\n' |
		awk '{ sub(/:.*/, "", $1); print $1 }'
}

unpack_packages() {
	local downloads package
	[[ $UNPACKED != *[[:space:]:]* ]] ||
		die "kernel headers cannot live in '$UNPACKED'; set SPILE_UNPACK_DIR to a plain path"
	echo "Unpacking $* in $UNPACKED"
	mkdir -p "$UNPACKED"
	downloads=$(mktemp -d "$UNPACKED/downloads.XXXXXX")
	(cd "$downloads" && apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 download "$@")
	for package in "$@"; do
		dpkg-deb -x "$downloads/${package}_"*.deb "$UNPACKED"
	done
	rm -r "$downloads"
}

# The newest cloud kernel of a series that Debian offers, or nothing.
offered_release() {
	local package release
	for package in "linux-headers-$1-cloud-amd64" linux-headers-cloud-amd64; do
		[[ $package != *'*'* ]] || continue
		release=$(dependencies_of "$package" 2>/dev/null | sed -n 's/^linux-headers-//p' || true)
		# shellcheck disable=SC2053 # the series may be a pattern
		if [[ $release == $1.* ]]; then
			echo "$release"
			return
		fi
	done
}

provide_kernel() {
	local release parts tools
	! find_kernel "$1" >/dev/null || return 0
	update_lists
	release=$(offered_release "$1")
	if [[ -z $release ]]; then
		echo "This release of Debian offers no kernel $1."
		return
	fi
	mapfile -t parts < <(dependencies_of "linux-headers-$release" | grep -E '^linux-(headers|kbuild)-')
	mapfile -t tools < <(dependencies_of "linux-headers-$release" "${parts[@]}" |
		sed 's/^linux-compiler-\(gcc-[0-9]*\).*/\1/' | grep -E '^(gcc|lib)' | sort -u)
	install_packages kmod "${tools[@]}"
	# The image comes last: until it is there, an interrupted run does not count as done.
	unpack_packages "${parts[@]}" "linux-headers-$release" "linux-image-$release"
	[[ -e $UNPACKED/lib ]] || ln -s usr/lib "$UNPACKED/lib"
	PATH=$PATH:/usr/sbin:/sbin depmod -b "$UNPACKED" "$release"
}

# Installing the server would start it, and open this machine to logins.
provide_sshd() {
	local libraries
	[[ ! -x /usr/sbin/sshd && ! -x $UNPACKED/openssh/usr/sbin/sshd ]] || return 0
	update_lists
	mapfile -t libraries < <(dependencies_of openssh-server | grep '^lib')
	install_packages "${libraries[@]}"
	UNPACKED=$UNPACKED/openssh unpack_packages openssh-server
}

provide_debuginfo() {
	! find_kernel_debuginfo "$1" >/dev/null || return 0
	update_lists
	unpack_packages "linux-image-$1-dbg"
}
