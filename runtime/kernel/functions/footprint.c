// SPDX-License-Identifier: GPL-2.0-or-later
/* The memory that this module takes. */
#include <linux/module.h>

#include "../provider.h"
#include "../heap.h"
#include "../ring.h"

sp_long sp_this_module(struct sp_context *c)
{
	return (unsigned long)THIS_MODULE;
}

sp_long sp_context_bytes(struct sp_context *c)
{
	return sp_context_count() * (c->scratch_end - (char *)c);
}

sp_long sp_buffer_bytes(struct sp_context *c)
{
	return sp_ring_size();
}

sp_long sp_storage_bytes(struct sp_context *c)
{
	return sp_heap_size();
}
