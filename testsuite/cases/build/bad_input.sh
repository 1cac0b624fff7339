# Each mistake gets one message with a remedy, and status 1, and leaves no file behind.
. "$TESTLIB"

mkdir tmp bin
export TMPDIR=$PWD/tmp
script='probe begin { exit() }'

# refuses REGEX COMMAND...
refuses() {
	local pattern=$1
	shift
	run 1 "$@"
	has err "$pattern"
	has err '^  hint: '
	[[ $(grep -cE '^(ERROR|(parse|semantic) error):' err) == 1 ]] || fail "not one message: $(cat err)"
	[[ -z $(ls tmp) && ! -e bad.ko ]] || fail "files were left by $*"
}

build=("$STAP" -p4 -m bad -r "$RELEASE")
echo 'plain text' >text

refuses "missing.stp.*No such file" "${build[@]}" missing.stp
refuses "text.* not an? ELF" "${build[@]}" -d ./text -e 'probe begin { print_ubacktrace() }'
refuses 'no_such_function' "${build[@]}" -e 'probe begin { no_such_function() }'
refuses 'headers of kernel 99.0.0 are missing' "$STAP" -p4 -m bad -r 99.0.0 -e "$script"
has err 'install linux-headers-99.0.0'
refuses 'holds no configured kernel headers' "$STAP" -p4 -m bad -r "$PWD" -e "$script"
refuses "needs 'nmi_uaccess_okay', which kernel .* does not export" "${build[@]}" -g \
	-e 'function f() %{ extern bool nmi_uaccess_okay(void); nmi_uaccess_okay(); %} probe begin { f() }'
refuses 'undeclared_name.* undeclared' "${build[@]}" -g \
	-e 'function f() %{ undeclared_name++; %} probe begin { f() }'

refuses "cannot make a folder in '.*absent': No such" env TMPDIR="$PWD/absent" "${build[@]}" -e "$script"
refuses "cannot run 'make'" env PATH="$PWD/bin" "${build[@]}" --disable-cache -e "$script"
find /usr/bin/ -maxdepth 1 ! -type d ! -name '*gcc*' ! -name cc -exec ln -s -t bin {} +
refuses "needs '.*gcc.*', which is missing" env PATH="$PWD/bin" "${build[@]}" --disable-cache -e "$script"

run 1 stap -r 5.4.0-generic -p4 -e 'probe begin { exit() }'
has err '^ERROR: kernel 5\.4\.0-generic is too old: Spile needs 5\.10 or later$'
