# A guest that crashes is reported with its console.
. "$TESTLIB"

run 1 stap --vm -r "$RELEASE" -g -e 'function crash() %{ BUG(); %} probe begin { crash() }'
has err '^ERROR: the guest stopped before its work was done'
has err '^  \| .*kernel BUG at'

run 1 stap --vm -r "$RELEASE" -g -e 'probe begin { panic("on purpose") }'
has err '^  \| .*Kernel panic - not syncing: .*on purpose'
