/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --sign-module, by the sign-file that comes with the kernel's headers. */
#ifndef SPILE_MODULE_SIGNING_H
#define SPILE_MODULE_SIGNING_H

#include "translator/kernel/kernel.h"

/* The key that DKMS signs with, which many users have already enrolled. */
#define MACHINE_KEY "/var/lib/dkms/mok.key"
#define MACHINE_CERTIFICATE "/var/lib/dkms/mok.pub"

struct signing_key {
	const char *key, *certificate;
};

/* `choice` is KEY[,CERTIFICATE], or "" for the machine's own. */
struct error *signing_key_find(const char *choice, struct signing_key *key);

/* Nothing may change the file afterwards. */
struct error *module_sign(struct kernel *kernel, const char *choice, const char *path);

#endif
