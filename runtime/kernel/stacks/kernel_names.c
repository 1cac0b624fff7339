// SPDX-License-Identifier: GPL-2.0-or-later
/* kallsyms is in every kernel that can be traced, takes no lock, and covers modules too. */
#include <linux/kernel.h>

#include "functions.h"
#include "kernel_names.h"

void sp_name_kernel_address(u64 address, bool is_exact, char buffer[KSYM_SYMBOL_LEN],
			    struct sp_name *name)
{
	char *plus, *module;

	*name = (struct sp_name){ .address = address };
	/* "function+0xOFFSET/0xSIZE [module]", or the bare address. */
	sprint_symbol(buffer, address - !is_exact);
	plus = strchr(buffer, '+');
	/* NOLINTNEXTLINE(cert-err34-c): the kernel's own numbers */
	if (!plus || sscanf(plus, "+%llx/%llx", &name->offset, &name->size) != 2)
		return;
	module = strchr(plus, '[');
	if (module)
		*strchrnul(module, ']') = '\0';
	*plus = '\0';
	name->function = buffer;
	name->object = module ? module + 1 : "kernel";
	name->offset += !is_exact;
}

sp_string sp_name_printf(struct sp_context *c, const char *format, ...)
{
	char *text = sp_scratch(c, c->string_capacity + 1);
	va_list arguments;
	int length;

	if (!text)
		return SP_EMPTY;
	va_start(arguments, format);
	length = vscnprintf(text, c->string_capacity + 1, format, arguments);
	va_end(arguments);
	return SP_BYTES(text, length);
}

sp_string sp_name_as_function(struct sp_context *c, const struct sp_name *name)
{
	if (name->function)
		return sp_name_printf(c, "%s", name->function);
	return sp_name_printf(c, "0x%llx", name->address);
}

sp_string sp_name_as_data(struct sp_context *c, const struct sp_name *name)
{
	if (name->function)
		return sp_name_printf(c, "%s+0x%llx/0x%llx [%s]", name->function, name->offset,
				      name->size, name->object);
	if (name->object)
		return sp_name_printf(c, "0x%llx [%s+0x%llx]", name->address, name->object,
				      name->offset);
	return sp_name_as_function(c, name);
}

size_t sp_name_as_line(const struct sp_name *name, char *line, size_t size)
{
	if (name->function)
		return snprintf(line, size, "%s+0x%llx [%s]\n", name->function, name->offset,
				kbasename(name->object));
	if (name->object)
		return snprintf(line, size, "0x%llx [%s+0x%llx]\n", name->address,
				kbasename(name->object), name->offset);
	return snprintf(line, size, "0x%llx\n", name->address);
}

sp_string sp_symname(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	sp_name_kernel_address(address, true, buffer, &name);
	return sp_name_as_function(c, &name);
}

sp_string sp_symdata(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	sp_name_kernel_address(address, true, buffer, &name);
	return sp_name_as_data(c, &name);
}

sp_string sp_modname(struct sp_context *c, sp_long address)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	sp_name_kernel_address(address, true, buffer, &name);
	if (name.object)
		return sp_name_printf(c, "%s", name.object);
	sp_fail(c, "modname: 0x%llx is in neither the kernel nor a module", address);
	return SP_EMPTY;
}

sp_string sp_probemod(struct sp_context *c)
{
	char buffer[KSYM_SYMBOL_LEN];
	struct sp_name name;

	sp_name_kernel_address(sp_event_of(c)->function ?: sp_addr(c), true, buffer, &name);
	return sp_name_printf(c, "%s", name.object ?: "<unknown>");
}
