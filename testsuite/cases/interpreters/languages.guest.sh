# SPDX-License-Identifier: GPL-2.0-or-later
# In each language, a script calls C, which calls the script, and the stack has them in that order.
#: needs luajit
#: needs lua5.4
#: needs ruby
#: needs php
#: module order $(printf -- "-d /usr/bin/%s " luajit lua5.4 perl ruby php) --ldd -DMAXACTION=10000 $CASE_DIR/lib/order.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# stack_is COMMAND FILE STACK, where C stands for one or more native frames.
stack_is() {
	run 0 staprun order.ko -c "$1 $2"
	is err ""
	is out "$3"
}

cat >app.lua <<'END'
local function inner() io.open("mark", "w"):seek("set", 1000000000) end
local function middle() inner() end
local function outer() string.gsub("a", ".", middle) end
outer()
END
lua_stack='C inner:1 <function:2>:2 C outer:3 main chunk:4 C [lua]'
if [[ $(luajit -v) == *'(C) 2005-2017'* ]]; then
	run 0 staprun order.ko -c 'luajit app.lua'
	is out 'C []'
	has err 'which is LuaJIT 2\.1, have no script frames because it was built without 64-bit'
else
	stack_is luajit app.lua "$lua_stack"
fi
stack_is lua5.4 app.lua "$lua_stack"

cat >app.pl <<'END'
sub inner { open my $mark, '>', 'mark'; sysseek $mark, 1e9, 0 }
sub TIESCALAR { inner() }
sub outer { tie my $scalar, 'main' }
outer();
END
stack_is perl app.pl 'C main::inner:1 main::TIESCALAR:2 C main::outer:3 (main):4 C [perl]'

cat >app.rb <<'END'
def inner() File.open("mark", "w").sysseek(1_000_000_000) end
def outer() "a".gsub(/./) { inner } end
outer
END
stack_is 'ruby --disable-gems' app.rb \
	'C sysseek:0 inner:1 block in outer:2 C gsub:0 outer:2 <main>:3 C [ruby]'

cat >app.php <<'END'
<?php function inner() { fseek(fopen('mark', 'w'), 1000000000); }
function middle() { inner(); }
function outer() { array_map('middle', [1]); }
outer();
END
stack_is 'php -n' app.php 'C fseek:0 inner:1 middle:2 C array_map:0 outer:3 {main}:4 C [php]'
