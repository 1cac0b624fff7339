# SPDX-License-Identifier: GPL-2.0-or-later
# Stored modules depend on these numbers and sizes, so a line of formats/ is never changed or removed.
. "$TESTLIB"

{
	printf '#include <spile/%s.h>\n' protocol stack_protocol profile_protocol
	printf '#include "runtime/core/%s.h"\n' unwind/table unwind/symbols line_table
	sed 's/.*/_Static_assert(&, "&");/' "$CASE_DIR"/formats/version-*.txt
} >pinned.c
has pinned.c '^_Static_assert\(SP_RECORD_TEXT == 2,'
run 0 gcc -fsyntax-only -I"$TOP" -I"$TOP/runtime/include" pinned.c
