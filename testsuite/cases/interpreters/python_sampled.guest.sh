# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: needs /usr/bin/python3
#: timeout 300
#: module samples -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} -DSTP_NO_OVERLOAD $CASE_DIR/python/samples.stp
# shellcheck source=testsuite/cases/interpreters/python/common.sh
. "$CASE_DIR/python/common.sh"

run 0 staprun samples.ko -c "$python $programs/split.py" left=$((600 * scale))
(($(count .) >= 600)) || fail "too few samples: $(cat err)"
nearly_all_have_frames '<module>;((sixty|thirty|ten);(work;((work\.<locals>\.)?<lambda>;|numbers;)?)?)?'
split_shows 500
