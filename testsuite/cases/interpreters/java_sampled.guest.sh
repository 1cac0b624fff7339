# SPDX-License-Identifier: GPL-2.0-or-later
# Samples of a running JVM are complete and named, none lacks a caller, and a known split shows.
#: kernel 6.1
#: needs javac
#: timeout 1800
#: module samples -DSTP_NO_OVERLOAD -DMAXACTION=100000000 $CASE_DIR/jit/samples.stp
# shellcheck source=testsuite/cases/interpreters/jit/common.sh
. "$CASE_DIR/jit/common.sh"

sample $((1000 * scale)) "$java Split"
nearly_all_complete
split_shows 100
has out ' root .*Reference\$ReferenceHandler\.run;.*waitForReferencePendingList;'
grep -E '^[0-9]+ root .*Split\.(work|copy|lambda)' out |
	grep -vE ' root \[call_stub\];Split\.main;Split\.(sixty|thirty|ten);Split\.work;' >others
is others ""

refused "$SAMPLES/hotspot-future" 'HotSpot 99\.0\.1' 'that version is not supported.*PreserveFramePointer'
refused "$SAMPLES/hotspot-moved" 'HotSpot 17\.0\.1' 'it was built with an unknown layout'

compile() {
	exec $java -m jdk.compiler/com.sun.tools.javac.Main -verbose -d classes "@$1/files" \
		--patch-module "java.logging=$1/java.logging" 2> >(sed -n '/^.checking/e touch ready')
}

if [[ -n ${SPILE_TEST_JAVA_SOURCES:-} ]]; then
	sample $((5000 * scale)) "compile $SPILE_TEST_JAVA_SOURCES"
	nearly_all_complete
	has out ';com\.sun\.tools\.javac\.main\.JavaCompiler\.compile;'
fi
