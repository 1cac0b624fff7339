# SPDX-License-Identifier: GPL-2.0-or-later
# Code and variables are found in each form of debug information, or the error names the cause.
#: kernel 6.1
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

list() { run "$1" stap -r "$RELEASE" -L "process(\"./app\").$2"; }
resolve() { run "$1" stap -r "$RELEASE" -p2 -e "probe process(\"./app\").$2 { println($3) }"; }

cat >app.c <<'END'
volatile int sink;
static __attribute__((noinline)) int ignored(int n) { sink = n; return n * 3; }
static __attribute__((noinline)) int wanted(int *n) { sink = *n; return *n * 5; }
__attribute__((noinline)) int leaf(int n) { ignored(n); sink = wanted(&n); return n; }
int main(int argc, char **argv) { return leaf(argc) == 0; }
END

for compiler in gcc clang; do
	$compiler -O2 -g app.c -o app
	resolve 1 'function("ignored").return' '$return'
	has err 'no caller is seen to use it'
	resolve 0 'function("wanted").return' '$return'
done

gcc -O2 -g1 app.c -o app
resolve 1 'function("leaf").return' '$return'
has err 'not -g1'

gcc -O2 -gdwarf-4 -gsplit-dwarf -c app.c && gcc app.o -o app && dwp -e app && rm app.dwo
list 0 'function("leaf")'
grep -q '\$n:int' out || has err 'app.dwp needs elfutils 0.191'
rm app.dwp
resolve 1 'function("leaf")' '$n'
has err 'app.dwo is missing'
lacks err assembly

# Older linkers have no zstd.
if gcc -O2 -g app.c -o app -Wl,--compress-debug-sections=zstd 2>err; then
	list 0 'function("leaf")'
	grep -q '\$n:int' out || has err 'zstd compression needs elfutils 0.189'
fi

gcc -O2 app.c -o app
address=$((0x$(nm app | awk '$3 == "main" { print $1 }')))
next=$((0x$(objdump -d --no-show-raw-insn app | awk '/<main>:/ { getline; getline; print $1 }' | tr -d :)))
strip app
resolve 0 "function($address).return" 'returnval()'
resolve 0 "statement($next)" 'uaddr()'
resolve 1 "statement($((address + 1)))" 'uaddr()'
has err 'no instruction of .* starts at'

cat >nested.cc <<'END'
volatile int sink;
int main(int argc, char **)
{
	auto twice = [argc](int step) {
		sink = step + argc;
	};
	twice(2);
#pragma omp parallel for
	for (int turn = 0; turn < 4; turn++)
		sink = turn + argc;
}
END
g++ -g -fopenmp nested.cc -o app
list 0 'statement("*@nested.cc:5")'
has out '\$step:int'
list 0 'statement("*@nested.cc:10")'
has out '_omp_fn.*\$turn:int'
