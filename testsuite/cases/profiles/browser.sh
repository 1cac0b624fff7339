#: needs chromium
# The flame graph opens at its roots in a browser, and zooms, searches and inverts. A name that looks
# like markup stays text.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

tr '|' '\t' >saved <<'END'
spile-profile|1
array|samples
frame|user|work|/bin/app
frame|kernel|read|
frame|truncated|[truncated: too-deep]|
frame|user|f(]]></title><script>picture.remove()</script>&amp;"|/bin/app
node|0|0|20|0
node|1|1|20|0
node|0|2|0|0
node|3|3|60|0
end
END

# use GRAPH SCRIPT: opens the graph, runs that script in it, and puts what it saw in ./seen.
use() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --window-size='1200,500'
		--disable-background-networking --disable-component-update --disable-sync
		"--user-data-dir=$PWD/browser")
	((EUID != 0)) || flags+=(--no-sandbox)
	{
		sed '$d' "$1"
		echo "<script><![CDATA[$(cat "$CASE_DIR/scripts/$2")]]></script></svg>"
	} >used.svg
	run 0 chromium "${flags[@]}" --dump-dom "file://$PWD/used.svg"
	sed -n 's/^saw //p' out >seen
}

run 0 stap --merge-profiles --flamegraph=graph.svg saved
use graph.svg use_graph.js
is seen 'whole: 40 20
zoomed: 100 50 0
reset: 40 60
^(work|read)$: Matched: 40.00%
f(: Matched: 60.00%
scripts: 2'

# tower FILE HEIGHT VALUE: main;read is worth 90, and main;work;...;work;read is worth VALUE.
tower() {
	{
		printf '%s\n' 'spile-profile|1' 'array|samples' 'frame|user|'{main,work,read}'|' 'node|0|0|0|0'
		seq -f 'node|%g|1|0|0' "$2"
		printf '%s\n' "node|$(($2 + 1))|2|$3|0" 'node|1|2|90|0' end
	} | tr '|' '\t' >"$1"
}

tower tall 900 10
run 0 stap --merge-profiles --flamegraph=tall.svg tall
use tall.svg invert_graph.js
is seen 'in sight: all (100, 100.00%); main (100, 100.00%)
in sight: all (100, 100.00%); read (100, 100.00%)
callers: main (90, 90.00%); work (10, 10.00%)
in sight: all (100, 100.00%); main (100, 100.00%)'

# This one stands, and is still taller than the window.
tower before 35 10
tower after 35 30
run 0 stap --diff-profiles --flamegraph=change.svg before after
use change.svg invert_graph.js
is seen 'in sight: all (100 → 120, +20.00%); main (100 → 120, +20.00%)
in sight: all (100 → 120, +20.00%); read (100 → 120, +20.00%)
callers: main (90 → 90, +0.00%); work (10 → 30, +200.00%)
in sight: all (100 → 120, +20.00%); main (100 → 120, +20.00%)'

tr '|' '\t' >python <<'END'
spile-profile|2
array|samples
frame|interpreter|Py_RunMain|python3
frame|script|main (app.py:3)|python
frame|interpreter|loop|python3
frame|user|read|libc.so.6
node|0|0|10|0
node|1|1|0|0
node|2|3|20|0
node|2|2|30|0
node|4|3|40|0
end
END
run 0 stap --merge-profiles --flamegraph=python.svg python
use python.svg fold_graph.js
is seen 'all 100; Py_RunMain 100; main (app.py:3) 90; loop 70; read 40; read 20
all 100; Py_RunMain 10; main (app.py:3) 90; read 60
all 100; Py_RunMain 10; main (app.py:3) 30; read 60; main (app.py:3) 60
colours: 3'
