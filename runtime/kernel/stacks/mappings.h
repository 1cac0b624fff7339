/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a user address to its object, in any context. */
#ifndef SPILE_KERNEL_STACKS_MAPPINGS_H
#define SPILE_KERNEL_STACKS_MAPPINGS_H

#include "spaces.h"

/* These two make objects of what is mapped, and remember it. They need the mm's lock. */
void sp_learn_mapping(struct vm_area_struct *vma, struct pid *process, struct sp_mapping *mapping);
void sp_learn_mappings(struct mm_struct *mm, struct pid *process, unsigned int most_areas);

#endif
