# SPDX-License-Identifier: GPL-2.0-or-later
# With --json every line is JSON, whatever bytes the script prints.
#: needs jq
#: module json --json $CASE_DIR/scripts/json.stp $SAMPLES/app
. "$TESTLIB"

run 1 staprun json.ko -o lines -c "$SAMPLES/app"
has err '^ERROR: the end'
run 0 jq -ac 'if .type == "stack" then [.frames[0].function, .frames[0].object == "kernel", .truncated]
	elif .message then [.type, (.message | split("\n")[0])] else del(.type) end' lines
is out '{"text":"a\"\\\u0001\u00ff\u00e9\u0000"}
{"text":"\"\\u0022\\u000a\""}
{"text":"{no newline"}
{"name":"linear","buckets":[{"max":-1,"count":1},{"min":5,"max":9,"count":2},{"min":15,"count":1}]}
{"name":"doubling","buckets":[{"min":-7,"max":-4,"count":1},{"min":0,"max":0,"count":1}]}
["warning","careful"]
["vfs_read",true,null]
["main",false,null]
{"name":"table","keys":["\u0001",2],"value":"\""}
{"name":"sizes","keys":[],"count":1,"min":3,"max":3,"sum":3,"avg":3}
["error","the end"]
["warning","Number of errors: 1, skipped probes: 0"]'
