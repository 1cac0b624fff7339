// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/module/signing.h"

#include <unistd.h>

#include "lib/util/process.h"
#include "lib/util/text.h"

#define GIVE_KEY "write --sign-module=KEY,CERTIFICATE; one PEM file may hold both"

static struct error *find_machine_key(struct signing_key *key)
{
	static const struct signing_key places[] = {
		{ MACHINE_KEY, MACHINE_CERTIFICATE },
		{ "/var/lib/shim-signed/mok/MOK.priv", "/var/lib/shim-signed/mok/MOK.der" },
		{ "/etc/pki/akmods/private/private_key.priv",
		  "/etc/pki/akmods/certs/public_key.der" },
	};

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		*key = places[i];
		if (access(key->key, R_OK) == 0)
			return NULL;
	}
	return error_advise(error_new("--sign-module can read no key at " MACHINE_KEY), GIVE_KEY);
}

struct error *signing_key_find(const char *choice, struct signing_key *key)
{
	const char *comma = access(choice, F_OK) == 0 ? NULL : strrchr(choice, ',');

	if (!*choice)
		return find_machine_key(key);
	key->key = comma ? arena_strndup(choice, comma - choice) : choice;
	key->certificate = comma ? comma + 1 : choice;
	if (!starts_with(key->key, "pkcs11:") && access(key->key, R_OK) != 0)
		return error_advise(error_from_errno("cannot read the key '%s'", key->key),
				    GIVE_KEY);
	if (access(key->certificate, R_OK) != 0)
		return error_advise(
			error_from_errno("cannot read the certificate '%s'", key->certificate),
			GIVE_KEY);
	return NULL;
}

struct error *module_sign(struct kernel *kernel, const char *choice, const char *path)
{
	const char *tool = arena_printf("%s/scripts/sign-file", kernel->build_dir);
	const char *hash = kernel_config(kernel, "CONFIG_MODULE_SIG_HASH");
	struct signing_key key;
	struct error *error = signing_key_find(choice, &key);

	if (error)
		return error;
	if (access(tool, X_OK) != 0)
		return error_advise(error_from_errno("cannot sign with '%s'", tool),
				    "install the whole of the kernel's headers package");

	const char *const arguments[] = {
		tool, "--", *hash ? hash : "sha256", key.key, key.certificate, path, NULL,
	};

	return error_advise(process_run(&(struct command){ .arguments = arguments }, NULL),
			    GIVE_KEY "; a passphrase goes in KBUILD_SIGN_PIN");
}
