# SPDX-License-Identifier: GPL-2.0-or-later
# What -d, --ldd and -c put in a module, and what a bad -d is told.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

translate() {
	local status=$1
	shift
	run "$status" stap -r "$RELEASE" -p3 --vp 002 "$@"
}
script='probe timer.s(1) { print_ubacktrace() }'

ln -s "$SAMPLES/app" 'a link'
translate 0 -d 'a link' -d "$SAMPLES/app" -d kernel -d virtio-pci --all-modules -e "$script"
[[ $(grep -c 'embedded ' err) == 1 ]] || fail "not exactly one object: $(cat err)"
has err 'embedded /.*/app:'

translate 0 -d 'a link' --ldd -e "$script"
has err 'embedded /.*/libapp\.so:'
has err 'embedded /.*/libc(\.so\.6|-2\.31\.so):'

translate 0 -c "$SAMPLES/app" -e "$script"
has err 'embedded /.*/libapp\.so:'
has err 'embedded /.*/ld-linux'
translate 0 -c "$SAMPLES/app" -e 'probe timer.s(1) { print_backtrace() }'
lacks err 'embedded'

translate 0 -d "$SAMPLES/libopaque.so" -e "$script"
has err "^WARNING: '.*/libopaque.so' has no unwind data.*\[no-unwind-data\]"

echo text >notes
translate 1 -d ./notes -e "$script"
has err "notes' is not an ELF file \[bad-object\]"
translate 1 -d ./missing.so -e "$script"
has err 'missing.so.*No such file or directory \[bad-object\]'
translate 1 -d no_such_module -e "$script"
has err "'no_such_module' is no file, program or module .*\[bad-object\]"
translate 1 -DMAXTABLEMEMORY=much -e "$script"
has err "'much' is not a valid value for MAXTABLEMEMORY"
