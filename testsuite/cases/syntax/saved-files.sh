# Scripts as editors really save them parse alike, and carets stay under their tokens.
. "$TESTLIB"

parse() {
	run "$1" stap -r "$RELEASE" -p1 "${@:2}"
}

printf '#!/usr/bin/stap\n// é\nprobe begin {\n\tprintln("é\\\nb") # c\n}' >plain.stp
parse 0 - <plain.stp
has out '^  println\("éb"\);$'
expected=$(<out)
sed 's/$/\r/' plain.stp >crlf.stp
{ printf '\xef\xbb\xbf' && cat crlf.stp; } >'with bom.stp'
tr '\n' '\r' <plain.stp >cr.stp
for file in crlf.stp cr.stp 'with bom.stp'; do
	parse 0 - <"$file"
	is out "$expected"
done
parse 0 'with bom.stp'

iconv -f UTF-8 -t UTF-16 plain.stp >wide.stp
parse 1 wide.stp
has err 'is in UTF-16'
parse 1 -e 'probe begin { println(“a”) }'
has err 'typographic quote'

printf 'probe begin {\r\n\tx = "é日" . )\r\n}\r\n' >caret.stp
parse 1 caret.stp
sed -n 2,4p err >place
is place $'  at caret.stp:2:13\n    \tx = "é日" . )\n    \t            ^'

printf 'probe begin { "\033[2J" ) }' >escape.stp
parse 1 escape.stp
lacks err $'\033'
