/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the tests in runtime/kernel/features.list. */
#ifndef SPILE_MODULE_KERNEL_FEATURES_H
#define SPILE_MODULE_KERNEL_FEATURES_H

#include "translator/module/build.h"

#define FEATURE_LIST "runtime/kernel/features.list"

/* The names of tests that count as failed, from $SPILE_WITHOUT_FEATURES. */
const char *features_forced_off(void);

/*
 * Sets build->features, after prelude_prepare(). They follow from build->commands.key, the list
 * and what is forced off, so a cache key that holds those need not wait for this.
 */
struct error *features_detect(struct build *build);

#endif
