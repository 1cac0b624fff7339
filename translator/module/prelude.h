/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel headers that come before each file of the runtime, and their precompiled form. */
#ifndef SPILE_MODULE_PRELUDE_H
#define SPILE_MODULE_PRELUDE_H

#include "translator/module/build.h"

#define PRELUDE "runtime/kernel/prelude.h"

/*
 * Sets build->prelude. A precompiled form is used if the cache has one, and is otherwise made only
 * if it `is_worth_precompiling`: that costs as much as reading the headers three times.
 */
struct error *prelude_prepare(struct build *build, bool is_worth_precompiling);

#endif
