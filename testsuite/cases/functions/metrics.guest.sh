# SPDX-License-Identifier: GPL-2.0-or-later
# Metrics are valid JSON and Prometheus text whatever they hold, and a band-aid's switches work.
#: module metrics $CASE_DIR/scripts/metrics.stp
. "$TESTLIB"

files=/proc/systemtap/metrics
staprun metrics.ko >out &
await grep -q empty $files/metadata.json

/usr/bin/python3 -IS - $files <<'PYTHON' || fail "wrong JSON: $(cat $files/*.json)"
import json, sys
read = lambda name: json.load(open(f"{sys.argv[1]}/{name}.json", encoding="utf-8"))
slow = {"__id": "sdb", "size": -2, "kind": "slow"}
assert read("data") == {"reads": 1, "odd/name": '"\\\n\1\xe9\xff', "empty": [],
                        "disks": [slow, {"__id": "sda", "size": 1}]}
assert read("data")["disks"] == [slow]
assert read("metadata") == {"prefix": "test", "metrics": [
    {"name": "reads", "pointer": "/reads", "type": "integer", "description": "How many", "units": "count"},
    {"name": "odd/name", "pointer": "/odd~1name", "type": "string"},
    {"name": "disks", "pointer": "/disks", "type": "array", "description": 'By "name"', "index": "/__id",
     "metrics": [{"name": "size", "pointer": "/size", "type": "integer", "units": "byte"},
                 {"name": "kind", "pointer": "/kind", "type": "string", "description": "Its kind"}]},
    {"name": "empty", "pointer": "/empty", "type": "array", "index": "/__id", "metrics": []}]}
PYTHON

letters=(- a b c d e f g h i) labels=
{
	printf '%s\n' 'reads 2' 'names{name="a\"b\\c\nd"} 7'
	for n in {1..9}; do
		labels+="${labels:+,}${letters[n]}=\"$n\""
		negative=${labels//=\"/=\"-}
		printf '%s\n' "plain{$labels} $n" "bare{${labels//\"/}} $n" "mapped{$negative} -$n" \
			"both{${negative//\"/}} -$n"
	done
	printf '%s\n' 'cve_metrics{key="hit"} 2' 'cve_metrics{key="size"} 5'
} | sort >wanted
sort $files/__prometheus | diff wanted - >&2 || fail "wrong Prometheus text"

is $files/cve_enabled_p 0
echo 0 >$files/cve_fix_p
is $files/cve_fix_p 0
echo 0 >$files/cve_tmpdisabled_s
await grep -q 1 $files/cve_enabled_p

kill $!
wait $! || fail "the script failed"
is out "the JSON array 'none' has not been added with json_add_array()
the JSON metric 'disks' has been added already
no JSON metric 'reads' of type string has been added"
