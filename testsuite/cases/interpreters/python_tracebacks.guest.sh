# SPDX-License-Identifier: GPL-2.0-or-later
# Functions, files and lines equal Python's own, in a probe that cannot page memory in.
#: needs /usr/bin/python3
#: timeout 600
#: module points -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} -e 'probe syscall.lseek { if (fildes == 99) { printf("%d ", offset) python3_print_backtrace() println("") } }'
# shellcheck source=testsuite/cases/interpreters/python/common.sh
. "$CASE_DIR/python/common.sh"
export LC_ALL=C

run 0 staprun points.ko -s 32 -c "$python $programs/tracebacks.py $scale"
is err ""
awk -v RS= '{ gsub(/\n/, "|"); print $0 "|" }' out | sort -n >found
sort -n expected | diff -a - found >differences || fail "$(head -c 4000 differences)"
points=$(wc -l <found)
((points > 2000)) || fail "there were only $points points"
for part in importlib doctest.py asyncio threading.py '<00099>' long.py:73001; do
	grep -qaF "$part" found || fail "no point was in $part"
done
echo "$points points"
