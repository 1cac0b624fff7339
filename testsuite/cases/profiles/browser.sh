#: needs chromium
# The flame graph zooms and searches in a browser, and a name that looks like markup stays text.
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
run 0 stap --merge-profiles --flamegraph=graph.svg saved
{
	sed '$d' graph.svg
	echo "<script><![CDATA[$(cat "$CASE_DIR/scripts/use_graph.js")]]></script></svg>"
} >used.svg

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
	--disable-component-update --disable-sync "--user-data-dir=$PWD/browser")
((EUID != 0)) || flags+=(--no-sandbox)
run 0 chromium "${flags[@]}" --dump-dom "file://$PWD/used.svg"
sed -n 's/^saw //p' out >seen
is seen 'whole: 40 20
zoomed: 100 50 0
reset: 40 60
^(work|read)$: Matched: 40.00%
f(: Matched: 60.00%
scripts: 2'
