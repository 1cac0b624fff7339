/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a module can need of staprun. SP_INFO_SECTION has a "needs=NAME" entry for each, and staprun
 * refuses a module with a name that it does not know. Stored modules depend on the names, so none
 * is ever removed or changed. The numbers are not stored.
 */
#ifndef SPILE_FORMATS_CAPABILITIES_H
#define SPILE_FORMATS_CAPABILITIES_H

#define SP_CAPABILITIES(ROW)                                                                       \
	ROW(SP_CAP_STACK, "stack")		 /* prints backtraces */                           \
	ROW(SP_CAP_USTACK, "ustack")		 /* uploads the unwind tables of user programs */  \
	ROW(SP_CAP_NAMES, "names")		 /* uploads their symbol tables */                 \
	ROW(SP_CAP_LINES, "lines")		 /* uploads their line tables */                   \
	ROW(SP_CAP_KERNEL_LINES, "kernel_lines") /* uploads the kernel's line table */             \
	ROW(SP_CAP_SOURCE, "source")		 /* prints frames with file and line */            \
	ROW(SP_CAP_PROFILE, "profile")		 /* writes profiles */                             \
	ROW(SP_CAP_TIME_ZONE, "time_zone")	 /* sends SP_COMMAND_SET_TIME_ZONE */              \
	ROW(SP_CAP_HOST, "host")		 /* sends SP_COMMAND_SET_HOST */                   \
	ROW(SP_CAP_JSON, "json")		 /* prints every record as a line of JSON */       \
	ROW(SP_CAP_SCRIPT_FRAMES, "script_frames")   /* uploads interpreter tables */              \
	ROW(SP_CAP_INPUT, "input")		     /* forwards its standard input */             \
	ROW(SP_CAP_PROFILE_SERIES, "profile_series") /* sends SP_COMMAND_SEND_PROFILE */

#define SP_CAPABILITY_CONSTANT(constant, name) constant,
#define SP_CAPABILITY_NAME(constant, name) name,
#define SP_CAPABILITY_BIT(capability) (1U << (capability))

enum sp_capability {
	SP_CAPABILITIES(SP_CAPABILITY_CONSTANT) SP_CAPABILITY_COUNT
};

static inline const char *sp_capability_name(enum sp_capability capability)
{
	static const char *const names[] = { SP_CAPABILITIES(SP_CAPABILITY_NAME) };

	return names[capability];
}

#endif
