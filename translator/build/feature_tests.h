/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the tests in runtime/kernel/features.list. */
#ifndef SPILE_BUILD_FEATURE_TESTS_H
#define SPILE_BUILD_FEATURE_TESTS_H

#include "translator/build/build.h"

/* Sets build->features and build->prelude_key. Needs the recipe and the exports. */
struct error *features_detect(struct build *build);

#endif
