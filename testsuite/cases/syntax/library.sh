# Tapset folders: macros, lazy parsing, privacy and folders for other targets.
. "$TESTLIB"

analyze() {
	run "$1" stap -r "$RELEASE" -I lib -p2 -v "${@:2}"
}

mkdir -p lib/x86_64 lib/s390 lib/2.6
cat >lib/macros.stpm <<'END'
%( arch == "s390" %? @define which %( "wrong" %) %: @define which %( "right" %) %)
@define getter(name, value) %( function @name() { return @value } %)
END
cat >lib/counter.stp <<'END'
private hidden = 4242
private function secret() { return hidden }
function shown() { return secret() }
probe begin { hidden++ println("counter is loaded") }
probe first = second = begin { from_alias = 7 }
END
echo '@getter(made, 1234)' >lib/made.stp
echo 'function broken() { 1 + }' >lib/broken.stp
echo 'function native() { return "this machine" }' >lib/x86_64/native.stp
echo 'function foreign() { return 1 }' | tee lib/s390/foreign.stp >lib/2.6/foreign.stp

analyze 0 -e 'probe begin { println(@which, made(), native()) }'
has out '"right"'
has out 1234
has out 'this machine'
lacks out 'counter is loaded'
analyze 0 -e 'probe second { println(shown(), from_alias) }'
has out 'counter is loaded'
for name in secret foreign; do
	analyze 1 -e "probe begin { println($name()) }"
	has err "^semantic error: .*$name"
done
analyze 1 -e 'probe begin { broken() }'
has err '^  at lib/broken.stp:1:25$'

echo 'probe begin { println(shown()) } global own' >lib/main.stp
analyze 0 lib/main.stp

echo 'function stray() {}' >lib/stray.stpm
analyze 1 -e 'probe begin { println(1) }'
has err '\[macro-library\]'
