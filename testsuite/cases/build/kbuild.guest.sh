# -B makes kbuild itself build the module, from every unit of the runtime.
#: kernel 6.12
#: timeout 900
#: module slow -g -B KCFLAGS=-DANSWER=42 -e 'function f:long() %{ STAP_RETURN(ANSWER); %} probe oneshot { println(f()) }'
. "$TESTLIB"

run 0 staprun slow.ko
is out 42
