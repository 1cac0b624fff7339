/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 4: generated C becomes a kernel module. */
#ifndef SPILE_MODULE_MODULE_H
#define SPILE_MODULE_MODULE_H

#include "lib/util/buffer.h"
#include "lib/util/error.h"
#include "translator/session.h"

/* Data that staprun reads from the module's file. The kernel does not keep it in memory. */
struct module_section {
	const char *name;
	struct buffer contents;
};

struct module_source {
	struct buffer code;
	bool has_embedded_c; /* needs kernel headers */
	bool takes_stacks;
	string_list info; /* "key=value" entries for SP_INFO_SECTION; see formats/protocol.h */
	VECTOR(struct module_section) sections;
};

/* Sets *path to NAME.ko in the work folder. It frees source->code, which may be large. */
struct error *module_build(struct session *session, struct module_source *source,
			   const char **path);

#endif
