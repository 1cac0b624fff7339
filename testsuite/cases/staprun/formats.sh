# SPDX-License-Identifier: GPL-2.0-or-later
# Stored modules depend on these numbers and sizes, so a line of formats/ is never changed or removed.
. "$TESTLIB"

{
	printf '#include "formats/%s.h"\n' protocol stack_protocol profile_protocol unwind_table \
		symbol_table line_table interpreter_table
	sed 's/.*/_Static_assert(&, "&");/' "$CASE_DIR"/formats/version-*.txt
} >pinned.c
has pinned.c '^_Static_assert\(SP_RECORD_TEXT == 2,'
run 0 gcc -fsyntax-only -I"$TOP" pinned.c
