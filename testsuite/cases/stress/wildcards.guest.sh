# SPDX-License-Identifier: GPL-2.0-or-later
# Wide wildcards over the functions that manage memory, locks and the scheduler.
#: module some $CASE_DIR/scripts/wide.stp 'vma_*' 'rwsem_*' 'wake_up_*' 'schedule*'
#: module memory $CASE_DIR/scripts/wide.stp '*vma*' '*_page*' '*alloc*' '*fault*'
#: module locks $CASE_DIR/scripts/wide.stp '*_lock*' '*mutex*' '*rwsem*' '*_unlock*'
#: module scheduler $CASE_DIR/scripts/wide.stp '*sched*' '*_task*' '*_rq*' '*wake*'
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

scripts=(some)
((SCALE == 1)) || scripts+=(memory locks scheduler)
for script in "${scripts[@]}"; do
	run 0 staprun "$script.ko" -c "$(storm $((5 + SCALE / 5)))"
	is out hit
done
