# SPDX-License-Identifier: GPL-2.0-or-later
# Methods, files and lines equal Thread.getStackTrace()'s: interpreted, compiled and deoptimized,
# through native code, and after classes are unloaded.
#: kernel 6.1
#: needs javac
#: timeout 900
#: module points -DSTP_NO_OVERLOAD -DMAXACTION=100000000 $CASE_DIR/jit/points.stp
# shellcheck source=testsuite/cases/interpreters/jit/common.sh
. "$CASE_DIR/jit/common.sh"

# Verifying the shared classes pages all their names in, which a probe on a system call cannot do.
java+=" -XX:+VerifySharedSpaces -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames"
run 0 staprun points.ko -s 32 -c "$java Points $scale"
is err ""
# Java's stack starts at the caller of seek(), and has no stubs.
sed -Ei 's/java\.io\.RandomAccessFile\.seek0? [^|]*\|//g; s/\[call_stub\] :0\|//g; s/\+0x[0-9a-f]+//g' out
same_points 2000 '<clinit>' größe𝒳 Points.load m107 ThreadPoolExecutor LambdaForm
