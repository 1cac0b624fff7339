/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the tests in runtime/kernel/features.list. */
#ifndef SPILE_MODULE_KERNEL_FEATURES_H
#define SPILE_MODULE_KERNEL_FEATURES_H

#include "translator/module/build.h"

/* Sets build->features. A test that $SPILE_WITHOUT_FEATURES names counts as failed. */
struct error *features_detect(struct build *build);

#endif
