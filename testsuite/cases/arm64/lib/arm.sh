# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck disable=SC2034 # the cases use these variables
# What the arm64 cases share. They are host cases, and boot their own guests.
. "$TESTLIB"

[[ $(uname -m) == x86_64 ]] || skip "these cases are cross builds from x86-64"
command -v qemu-system-aarch64 >/dev/null || skip "qemu-system-arm is not installed"

cross_gcc() {
	compgen -c "$1-gcc" | grep -E -- '-gcc(-[0-9]+)?$' | head -n 1 | grep .
}

GCC64=$(cross_gcc aarch64-linux-gnu) || skip "there is no compiler for AArch64"
GCC32=$(cross_gcc arm-linux-gnueabihf) || skip "there is no compiler for 32-bit Arm"

# The arm64 kernel of the same series as $RELEASE, which stap fetches if it must.
ARM_RELEASE=${RELEASE%-*}-arm64

# build COMPILER NAME SOURCE FLAGS...
build() {
	"$1" -O2 -D_GNU_SOURCE -pthread -I"$TOP" -o "$2" "$CASE_DIR/lib/$3" "${@:4}" ||
		fail "cannot build $2"
}

# From ./out, writes to ./folded a line for each "== LABEL" with the names of the frames after it.
fold() {
	awk '/^== / { printf "%s%s:", (started++ ? "\n" : ""), substr($0, 4); next }
	     /^ 0x/ { sub(/\+0x.*/, "", $3); printf " %s%s", $3, (/\(inexact\)/ ? "?" : ""); next }
	     /^ \[truncated/ { printf " [%s", $2 }
	     END { print "" }' out >folded
}
