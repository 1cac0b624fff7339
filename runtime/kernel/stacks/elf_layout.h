/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which ELF object an executable VMA holds code of, also where it is no plain mapping of a file. */
#ifndef SPILE_KERNEL_STACKS_ELF_LAYOUT_H
#define SPILE_KERNEL_STACKS_ELF_LAYOUT_H

#include <linux/mm.h>

#include "objects.h"

struct sp_code_source {
	struct file *file;
	struct sp_file_range range; /* of the ELF object in the file */
	u64 offset;		    /* of the VMA's first byte in the ELF object */
};

/* False for generated code. Any context, under the mmap lock. */
bool sp_find_code_source(struct vm_area_struct *vma, struct sp_code_source *source);

#endif
