# SPDX-License-Identifier: GPL-2.0-or-later
# What a kernel lacks, or what does not compile for it, stops only the scripts that need it.
#: kernel 6.1
#: timeout 600
. "$TESTLIB"

user_probe="probe process(\"$SAMPLES/app\").function(\"leaf\") { println(1) }"
timer_probe='probe timer.s(1) { println(1) }'

# A copy of stap whose runtime has a broken file.
mkdir -p broken/spile-source
cp "$STAP" broken/
cp -r "$TOP"/{formats,runtime,tapset} broken/spile-source/
echo '#error this kernel is different' >>broken/spile-source/runtime/kernel/providers/timer.c
run 0 broken/stap -r "$RELEASE" -p4 -m kept -e "$user_probe"
run 1 broken/stap -r "$RELEASE" -p4 -m kept -e "$timer_probe"
has err "^ERROR: the script needs 'sp_timer_provider', and part of the runtime does not compile"
has err '^  runtime/kernel/providers/timer\.c: error: #error this kernel is different$'
run 0 broken/stap --doctor --vm -r "$RELEASE"
has out '^  note  runtime +runtime/kernel/providers/timer\.c: error: #error'
run 0 stap --doctor --vm -r "$RELEASE"
has out '^  ok    runtime +all of it is available$'

# A definition is found even if the text does not show it.
cp "$TOP/runtime/kernel/providers/timer.c" broken/spile-source/runtime/kernel/providers/
cat >broken/spile-source/runtime/core/pasted.c <<'END'
#define DEFINE(name) long long sp_##name = 1
DEFINE(pasted);
END
run 0 broken/stap -r "$RELEASE" -p4 -g -m kept -e '%{ extern long long sp_pasted; %}
	probe oneshot { println(%{ sp_pasted %}) }'

SPILE_WITHOUT_FEATURES=NO_SUCH run 1 stap -r "$RELEASE" -p4 -m kept -e "$timer_probe"
has err "^ERROR: SPILE_WITHOUT_FEATURES names 'NO_SUCH', which is no feature test"

# The cache knows the headers that embedded C read.
for answer in 1234567 7654321; do
	echo "#define ANSWER \"$answer\"" >answer.h
	run 0 stap -r "$RELEASE" -p4 -g -m kept -e "%{ #include \"$PWD/answer.h\"
		%} function f:string() %{ STAP_RETURN(ANSWER); %} probe oneshot { println(f()) }"
	grep -qa "$answer" kept.ko || fail "the module lacks $answer"
done
