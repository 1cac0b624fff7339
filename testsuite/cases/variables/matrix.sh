# SPDX-License-Identifier: GPL-2.0-or-later
# A slice of the compiler matrix: counts and values equal the programs' own, and gdb's.
#: needs gdb
#: kernel 6.1
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# These are named, because what a seed draws depends on the tools that are installed.
slice='c-clang-O0-lld-static-split5-m32|cxx-g\+\+-Os-gold-pie-zlib|rust-rustc-O1-gold-v0-lto'
PATH=$BUILD:$PATH run 0 python3 -B "$TOP/testsuite/matrix/matrix.py" --match "^($slice)$" "$RELEASE" work
has out '^[23] passed, 0 failed, 0 skipped$'
