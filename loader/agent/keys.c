// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/agent/keys.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/agent/stream.h"

static int open_probe_file(const char *module, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/proc/systemtap/%s/%s", module, name);
	return open(path, O_WRONLY | O_CLOEXEC);
}

static bool write_keys(const char *module, const char *key, const char *end)
{
	AUTO_CLOSE int lines = open_probe_file(module, "__stdin_line"); /* only if it is probed */
	AUTO_CLOSE int keys = open_probe_file(module, "__stdin");

	if (keys < 0)
		return false;
	for (; key < end; key++)
		if (!write_all(keys, key, 1) ||
		    (*key == '\n' && lines >= 0 && !write_all(lines, key, 1)))
			return false;
	return true;
}

void keys_deliver(const struct sp_record *request)
{
	const char *module = request->payload;

	if (write_keys(module, module + strlen(module) + 1, module + request->size))
		stream_send(STREAM_KEYS_TAKEN, NULL, 0);
	else
		stream_send_error(error_from_errno("cannot pass input on to the script"));
}
