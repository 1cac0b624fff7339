# Embedded C may call what another module exports; the dependency is recorded.
#: kernel 6.1
#: module user -g -e 'function f:long() %{ extern char fuse_dev_operations; STAP_RETURN(!!*(volatile long *)&fuse_dev_operations); %} probe oneshot { println(f()) }'
. "$TESTLIB"

run 0 modinfo -F depends ./user.ko
is out fuse
run 0 staprun user.ko
is out 1
