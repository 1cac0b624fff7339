# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # ./dev reads the lists
# Gets Debian's packages for ./dev. Tools are installed. Kernels are only unpacked, under
# $UNPACKED, because installing one would change what the machine boots.

BUILD_PACKAGES=(
	autoconf automake bison flex gcc libbpf-dev libc6-dev libcapstone-dev libdw-dev libelf-dev
	libiberty-dev liblz4-dev liblzma-dev libseccomp-dev libxxhash-dev libzstd-dev make
	pkg-config zlib1g-dev
)
GUEST_PACKAGES=(kmod qemu-system-x86 uidmap)
TEST_PACKAGES=(
	busybox-static clang dejagnu dwz elfutils g++ gdb golang-go jq libc6-dbg libjemalloc2 lld musl-tools openssh-client openssl procps python3
	systemtap-sdt-dev xz-utils
)
INTERPRETER_PACKAGES=(
	luajit
	lua5.1 lua5.2 lua5.3 lua5.4
	perl
	ruby
	php-cli
)
# Only on Debian 12: libraries for the interpreters to run, and servers, which are only unpacked.
WORKLOAD_PACKAGES=(
	libpcre3 lua-penlight
	php-twig
)
SERVER_PACKAGES=(
	libluajit2-5.1-2 libnginx-mod-http-lua libnginx-mod-http-ndk lua-resty-core lua-resty-lrucache nginx
	php8.2-fpm
)
# "PROGRAM:PACKAGE", for what is installed only on Debian 12, and only if no such program is in PATH.
LANGUAGE_PACKAGES=(
	chromium:chromium gfortran:gfortran gnatmake:gnat javac:default-jdk-headless llvm-bolt-16:bolt-16
	mold:mold node:nodejs rustc:rustc
)
ARM_PACKAGES=(libc6-dev-arm64-cross libc6-dev-armhf-cross qemu-system-arm)
LINT_PACKAGES=(clang-format clang-tidy eslint flake8 mypy shellcheck)
BENCH_PACKAGES=(g++ libc6-dbg libunwind8 python3 time)
# SystemTap needs the headers installed. They bring no kernel.
PEER_PACKAGES=(bpftrace linux-headers-cloud-amd64 linux-perf systemtap)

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

install_languages() {
	local pair packages=()
	[[ $THIS_DEBIAN == bookworm ]] || return 0
	for pair in "${LANGUAGE_PACKAGES[@]}"; do
		command -v "${pair%:*}" >/dev/null || packages+=("${pair#*:}")
	done
	install_packages "${packages[@]}"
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
		dpkg-deb -x "$downloads/${package%/*}_"*.deb "$UNPACKED"
	done
	rm -r "$downloads"
}

# Prints "MIRROR SUITE" for each of this release's own suites that apt uses.
debian_suites() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Created-By: Packages' |
		grep -E " $THIS_DEBIAN(-backports)?\$" | sort -u
}

# The newest cloud or PREEMPT_RT kernel of a series that Debian offers. Fails if there is none.
offered_release() {
	apt-cache show '^linux-headers-([0-9]+\.[0-9]+-)?(cloud|rt)-amd64$' |
		sed -n 's/^Depends:.*linux-headers-\([^ ,]*\).*/\1/p' | newest_in_series "$1"
}

provide_kernel() {
	local release parts tools
	! find_kernel "$1" >/dev/null || return 0
	update_lists
	if ! release=$(offered_release "$1"); then
		echo "This release of Debian offers no kernel $1."
		return
	fi
	# Newer kernels come in more packages. The headers come last, so that an interrupted run does
	# not count as done.
	mapfile -t parts < <(dependencies_of "linux-"{image,headers}"-$release" |
		grep -E '^linux-(base-[0-9]|(binary|headers|kbuild|modules)-)' | sort -u)
	parts+=("linux-"{image,headers}"-$release")
	mapfile -t tools < <(dependencies_of "${parts[@]}" |
		sed 's/^linux-compiler-\(gcc-[0-9]*\).*/\1/' | grep -E '^(gcc|lib)' | sort -u)
	install_packages kmod "${tools[@]}"
	unpack_packages "${parts[@]}"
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

# The servers would start too, and nginx's LuaJIT conflicts with the other.
provide_interpreters() {
	local stamp=$UNPACKED/servers/packages
	install_packages "${INTERPRETER_PACKAGES[@]}"
	[[ $THIS_DEBIAN == bookworm ]] || return 0
	install_packages "${WORKLOAD_PACKAGES[@]}"
	[[ $(cat "$stamp" 2>/dev/null) != "${SERVER_PACKAGES[*]}" ]] || return 0
	update_lists
	UNPACKED=$UNPACKED/servers unpack_packages "${SERVER_PACKAGES[@]}"
	echo "${SERVER_PACKAGES[*]}" >"$stamp"
}

provide_debuginfo() {
	! find_kernel_debuginfo "$1" >/dev/null || return 0
	update_lists
	unpack_packages "linux-image-$1-dbg"
}
