# SPDX-License-Identifier: GPL-2.0-or-later
# Samples that the kernel throttles away are reported.
#: module samples -e 'global n probe perf.sw.cpu_clock.sample(200000) { if (++n == 200) exit() }'
. "$TESTLIB"

rate=/proc/sys/kernel/perf_event_max_sample_rate
original=$(cat $rate)
trap 'echo "$original" >$rate' EXIT
echo 1 >$rate
run 0 staprun samples.ko -c 'sh -c "while :; do :; done"'
has err '^WARNING: samples of perf\..* were lost, because the kernel throttled it [0-9]+ times$'
