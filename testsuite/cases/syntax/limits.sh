# Scripts past a limit are refused by name, and those just within it go through every pass.
. "$TESTLIB"

repeat() {
	yes -- "$2" | head -n "$1" | tr -d '\n'
}

refused() {
	run 1 stap -r "$RELEASE" -p3 -
	has err "^parse error: .*\[$1\]$"
}

refused too-deep <<<"probe begin { x = $(repeat 50000 '(')1$(repeat 50000 ')') }"
refused too-deep <<<"probe begin { x = 1$(repeat 50000 +x) }"
refused too-deep <<<"probe begin { $(repeat 50000 'if (x) x++ else ') x++ }"
refused too-deep <<<"probe begin $(repeat 50000 '{')"
refused too-deep <<<"$(repeat 300 '%( 1 == 1 %? ')$(repeat 300 '%)')"
refused too-deep <<<'@define loop %( @loop %) probe begin { @loop }'
refused too-large <<<"probe a$(repeat 60 '.{a,b}') {}"
refused too-large < <(
	echo '@define m0 %( %)'
	for ((i = 0; i < 60; i++)); do echo "@define m$((i + 1)) %( @m$i @m$i %)"; done
	echo 'probe begin { @m60 }'
)
run 1 stap -r "$RELEASE" -p1 /dev/zero
has err 'larger than the limit of 16 MB'

run 1 stap -r "$RELEASE" -p1 - <<<"probe begin { $(repeat 1000 'x = ;') }"
has err '^Further errors are not shown'

run 0 stap -r "$RELEASE" -p3 - <<<"probe begin { x = pid() println(1$(repeat 1990 +x)) }"
run 0 stap -r "$RELEASE" -p3 - <<<"probe begin { x = pid() $(repeat 1990 'if (x--) print(x) else ') ; }"
