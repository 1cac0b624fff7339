/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Types from header files, which are compiled for their DWARF. `headers` is like "<a.h><b.h>". */
#ifndef SPILE_DEBUGINFO_HEADERS_H
#define SPILE_DEBUGINFO_HEADERS_H

#include "translator/debuginfo/ctype.h"

/* For programs of that ABI or, if it is NULL, of the kernel's. */
struct error *debuginfo_open_headers(struct session *session, const char *headers,
				     const struct abi *abi, struct debuginfo **info);

struct error *debuginfo_open_kernel_headers(struct session *session, const char *headers,
					    struct debuginfo **info);

/* The type that they declare for a variable. NULL if they do not, or do not compile. */
const struct ctype *type_in_kernel_headers(struct session *session, const char *headers,
					   const char *variable);

#endif
