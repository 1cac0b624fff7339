# SPDX-License-Identifier: GPL-2.0-or-later
# Text from scripts, paths and symbol tables stays text in C, assembler, make and the shell.
. "$TESTLIB"

# shellcheck disable=SC2016 # it is meant not to be expanded
evil='a"b\ */ ??/ $(touch planted) `touch planted` ;'\''#%n'
folder=$evil$'\n#error folder\n'
mkdir -p "$folder"

# A function and a variable whose names would end a C string or comment.
printf 'int counter; int probed(int number) { return number + counter; } int main() { return probed(0); }\n' >"$folder/source.c"
gcc -g -o plain "$folder/source.c" || fail "cannot compile the sample"
objcopy --strip-debug --redefine-sym "probed=probed$evil"$'\n#error symbol' plain "$folder/program"

cat >"$folder/script.stp" <<'TEXT'
global text = "\"); */ \n#error literal ??/\\"
probe process(@1).function("probed*"), process(@2).function("probed") {
	printf("%s %s %s */ \\\n", text, @1, pp()); print_ubacktrace()
	if (text =~ "\"\\*/") error(@1)
}
probe procfs("*/\"\n").read? { $value = text }
TEXT
cp plain "$folder/with debuginfo"
run 0 stap -r "$RELEASE" -p4 -m harmless -d "$folder/program" -DMAXACTION=100 \
	"$folder/script.stp" "$PWD/$folder/program" "$PWD/$folder/with debuginfo"
grep -qaF "probed$evil" harmless.ko || fail "the symbol's name is not in the module as it was"
grep -qaF '#error literal ??/' harmless.ko || fail "the literal is not in the module as it was"

run 1 stap -r "$RELEASE" -p4 -m "$evil" -e 'probe begin { exit() }'
has err 'is not valid for -m'
run 1 stap -r "$RELEASE" -p4 -D $'X=1\n#error define' -e 'probe begin { exit() }'
has err 'is not valid for -D'
run 1 stap -r "$RELEASE" -p4 -e 'probe begin { println(@cast(0, "timeval", "<sys/time.h>\n#error cast")->tv_sec) }'
lacks err 'error: #error'
! find . "${TMPDIR:-/tmp}" -maxdepth 3 -name planted | grep . || fail "a shell ran the text"
