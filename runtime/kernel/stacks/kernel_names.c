// SPDX-License-Identifier: GPL-2.0-or-later
/* kallsyms is in every kernel that can be traced, takes no lock, and covers modules too. */
#include <linux/kernel.h>

#include "kernel_names.h"
#include "text.h"

void sp_name_kernel_address(u64 address, bool is_exact, char buffer[KSYM_SYMBOL_LEN],
			    struct sp_named_frame *named)
{
	char *plus, *module;

	*named = (struct sp_named_frame){ SP_KIND_KERNEL, address, .is_exact = is_exact };
	/* "function+0xOFFSET/0xSIZE [module]", or the bare address. */
	sprint_symbol(buffer, sp_frame_lookup_address(address, is_exact));
	plus = strchr(buffer, '+');
	/* NOLINTNEXTLINE(cert-err34-c): the kernel's own numbers */
	if (!plus || sscanf(plus, "+%llx/%llx", &named->offset, &named->size) != 2)
		return;
	module = strchr(plus, '[');
	if (module)
		*strchrnul(module, ']') = '\0';
	*plus = '\0';
	named->function = buffer;
	named->object = module ? module + 1 : "kernel";
	named->offset += !is_exact;
}

sp_string sp_symname(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	sp_name_kernel_address(address, true, buffer, &named);
	return sp_frame_string(c, &named, SP_STYLE_SYMNAME);
}

sp_string sp_symdata(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	sp_name_kernel_address(address, true, buffer, &named);
	return sp_frame_string(c, &named, SP_STYLE_SYMDATA);
}

sp_string sp_modname(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	sp_name_kernel_address(address, true, buffer, &named);
	if (named.object)
		return sp_string_printf(c, "%s", named.object);
	sp_fail(c, "modname: 0x%llx is in neither the kernel nor a module", address);
	return SP_EMPTY;
}

sp_string sp_probemod(struct sp_context *c)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_named_frame named;

	sp_name_kernel_address(sp_event_of(c)->function ?: sp_addr(c), true, buffer, &named);
	return sp_string_printf(c, "%s", named.object ?: "<unknown>");
}
