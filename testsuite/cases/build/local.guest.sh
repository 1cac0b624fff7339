# Plain stap builds for the running kernel and runs there, or says why it cannot.
#: module warm -e 'probe begin { println(target() > 0) } probe end { println("end") }' -c true
. "$TESTLIB"

script='probe begin { println(target() > 0) } probe end { println("end") }'

run 0 stap -e "$script" -c true
is out '1
end'

run 1 setpriv --bounding-set=-sys_module stap -e "$script" -c true
has err '^ERROR: .*(root|privilege|CAP_SYS_MODULE)'
has err 'hint: '
