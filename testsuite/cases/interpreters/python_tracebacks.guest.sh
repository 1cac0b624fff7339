# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, files and lines equal Python's own, in a probe that cannot page memory in.
#: needs /usr/bin/python3
#: timeout 600
#: module points -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} -DSTP_NO_OVERLOAD -e 'probe syscall.lseek { if (fildes == 99) { printf("%d ", offset) python3_print_backtrace() println("") } }'
# shellcheck source=testsuite/cases/interpreters/python/common.sh
. "$CASE_DIR/python/common.sh"

run 0 staprun points.ko -s 32 -c "$python $programs/tracebacks.py $scale"
is err ""
awk -v RS= '{ gsub(/\n/, "|"); print $0 "|" }' out >joined
mv joined out
same_points 2001 importlib doctest.py asyncio threading.py '<00099>' long.py:73001
