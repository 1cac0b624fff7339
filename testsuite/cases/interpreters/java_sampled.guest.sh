# SPDX-License-Identifier: GPL-2.0-or-later
# Samples of a running JVM are complete and named, none lacks a caller, and a known split shows.
#: kernel 6.1
#: needs javac
#: timeout 1800
#: module samples -DSTP_NO_OVERLOAD -DMAXACTION=100000000 $CASE_DIR/jit/samples.stp
# shellcheck source=testsuite/cases/interpreters/jit/common.sh
. "$CASE_DIR/jit/common.sh"

# Inlined copies of work() would differ in speed, and shift the split.
sample $((1000 * scale)) "$java -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Split::work Split"
nearly_all_complete
# Either thread may happen to be awake.
has out ' root .*(ReferenceHandler\.run;.*waitForReferencePendingList|FinalizerThread\.run;.*Object\.wait);'
split_is_right 'Split\.(work|copy|lambda)' ' root \[call_stub\];Split\.main;Split\.(sixty|thirty|ten);Split\.work;'

refused "$SAMPLES/hotspot-future" 'HotSpot 99\.0\.1' 'that version is not supported.*PreserveFramePointer'
refused "$SAMPLES/hotspot-moved" 'HotSpot 17\.0\.1' 'it was built with an unknown layout'

# The frame pointer leads through an unknown JVM's code to the root, but that proves nothing.
sample 20 "$SAMPLES/hotspot-future generated" --no-script-frames
has out '^[0-9]+ callers-unverified \[missing: name\];'
lacks out ' root .*;'
has err 'may skip callers.*\[callers-unverified\]'
lacks err 'script frames'

compile() {
	exec $java -m jdk.compiler/com.sun.tools.javac.Main -verbose -d classes "@$1/files" \
		--patch-module "java.logging=$1/java.logging" 2> >(sed -n '/^.checking/e touch ready')
}

if [[ -n ${SPILE_TEST_JAVA_SOURCES:-} ]]; then
	sample 400 "$java Split" --no-script-frames
	lacks out 'Split'
	(($(count ' root .*missing: name') > 20 * $(count '^[0-9]+ [^r]'))) || fail "$(cat out)"

	sample $((5000 * scale)) "compile $SPILE_TEST_JAVA_SOURCES"
	nearly_all_complete
	has out ';com\.sun\.tools\.javac\.main\.JavaCompiler\.compile;'
fi
