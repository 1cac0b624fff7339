# SPDX-License-Identifier: GPL-2.0-or-later
# What the stress cases share. The suite runs them at scale 1 and seed 1; `make stress` sets both.
. "$TESTLIB"

# shellcheck disable=SC2034 # the cases read it
SCALE=${SPILE_STRESS_SCALE:-1}
SEED=${SPILE_STRESS_SEED:-1}
RANDOM=$SEED
MODULES=$PWD
# Output goes to the guest's memory, so that the host's speed plays no part.
cd "$(mktemp -d)" && ln -s "$MODULES"/*.ko . || exit

# storm ROUNDS: prints the command for -c.
storm() {
	echo "'$SAMPLES/storm' $1 $SEED '$SAMPLES/libplugin.so'"
}

# reported REGEX: the sum of the numbers that precede it in ./err.
reported() {
	grep -oE "[0-9]+ $1" err | awk '{ sum += $1 } END { print sum + 0 }'
}

is_unloaded() {
	[[ ! -e /sys/module/$1 ]]
}
