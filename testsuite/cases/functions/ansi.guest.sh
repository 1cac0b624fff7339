# The escape sequences are byte for byte SystemTap's.
#: module ansi $CASE_DIR/scripts/ansi.stp
. "$TESTLIB"

staprun ansi.ko >out
printf '\e[1;1H\e[J\e[31m\e[42;31m\e[42;31;1m\e[43;32m\e[43;32;4m\e[0;0m\n\e[3;2H\e[>5I\e[>5h\e[s\e[u' |
	cmp - out
