/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The translator's descriptor of a kernel's architecture. To add one, write its files in
 * translator/arch and a folder under runtime/kernel/arch, list it in architecture.c, and teach
 * lib/object/machine.h its programs.
 */
#ifndef SPILE_ARCHITECTURE_H
#define SPILE_ARCHITECTURE_H

#include "lib/object/object.h"
#include "lib/util/buffer.h"

struct architecture {
	const char *name;	   /* as SystemTap's -a and its "arch" condition have it */
	const char *machine_name;  /* as uname has it */
	const char *kbuild_name;   /* its folder under arch/, in the kernel and in the runtime */
	const char *debian_name;   /* as dpkg has it */
	const struct abi *abis[2]; /* the kernel's own, and that of its 32-bit tasks */
	const char *boot_file;	   /* in a kernel's build tree */
	const char *module_flag;   /* what our code needs besides kbuild's flags, or NULL */
	/* Patterns for kernel code that a breakpoint in would reset the machine. Ends with NULL. */
	const char *const *untrappable_functions;
	bool has_watchpoints; /* that a module can use without stopping the access for ever */

	/* Turns a boot file into an ELF file; see kernel_image(). False if it is not understood. */
	bool (*unpack_image)(const struct buffer *boot_file, struct buffer *elf);

	struct {
		const char *program, *package;
		const char *machine; /* its name and options, each followed by a comma */
		const char *emulated_cpu;
		const char *kernel_arguments;
		/* Of which /proc/cpuinfo must show one if /dev/kvm is to work, or NULL. */
		const char *kvm_flags[2];
		/* For a kernel with this HZ that reads the host's own counter. May be NULL. */
		const char *(*clock_arguments)(long ticks);
	} qemu;
};

extern const struct architecture x86_64_architecture, arm64_architecture;

/* Ends with NULL. */
extern const struct architecture *const architectures[];

/* By any of its names; NULL if there is none. */
const struct architecture *architecture_named(const char *name);
/* That of this machine; NULL if it is none of ours. */
const struct architecture *architecture_of_host(void);
const struct architecture *architecture_of_abi(const struct abi *abi);

/* Fails, with the remedy, unless its kernels can run the object. */
struct error *architecture_check_object(const struct architecture *architecture,
					const struct object *object);

#endif
