// SPDX-License-Identifier: GPL-2.0-or-later
/* The user's time zone. staprun sets it before any handler runs. */
#include "../provider.h"
#include "../../core/writer.h"

static struct sp_time_zone zone;

static int take_command(u32 type, const void *payload, size_t size)
{
	if (type != SP_COMMAND_SET_TIME_ZONE)
		return -ENOTTY;
	if (size < sizeof(zone))
		return -EINVAL;
	memcpy(&zone, payload, sizeof(zone));
	return 0;
}

const struct sp_provider sp_time_zone_provider = { .command = take_command };

sp_long sp_tz_gmtoff(struct sp_context *c)
{
	return zone.seconds_west;
}

sp_string sp_tz_name(struct sp_context *c)
{
	return sp_truncate(SP_BYTES(zone.name, strnlen(zone.name, sizeof(zone.name))),
			   c->string_capacity);
}
