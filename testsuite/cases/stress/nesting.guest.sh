# SPDX-License-Identifier: GPL-2.0-or-later
# Stacks are taken in every context, inside one another, while processes come and go.
#: module stacks $CASE_DIR/scripts/stacks.stp "$SAMPLES/storm"
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

run 0 staprun stacks.ko -c "$(storm $((12 * SCALE)))"
kinds=(call life map switch tick user)
[[ $(uname -m) != x86_64 ]] || kinds+=(watch)
is out "$(printf '%s\n' "${kinds[@]}")"
