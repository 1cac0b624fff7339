// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The files that every module has. As one unit they cost one reading of the kernel's headers, so
 * their static names and macros must differ. Any other file is compiled when a script first needs
 * it, and is listed nowhere.
 */
#include "kernel/contexts.c"
#include "kernel/deliver.c"
#include "kernel/exit.c"
#include "kernel/invocation.c"
#include "kernel/locks.c"
#include "kernel/losses.c"
#include "kernel/messages.c"
#include "kernel/mm_lock.c"
#include "kernel/module.c"
#include "kernel/read.c"
#include "kernel/ring.c"
#include "kernel/run_state.c"
#include "kernel/session.c"
#include "kernel/session_probes.c"
#include "kernel/settings.c"
#include "kernel/target_choice.c"
#include "kernel/target_watch.c"
#include "kernel/timing.c"
