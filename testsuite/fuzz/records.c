// SPDX-License-Identifier: GPL-2.0-or-later
/* staprun's service, reading the records of a core that may be on another machine. */
#include <libelf.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "formats/stack_protocol.h"

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "loader/agent/stream.h"
#include "loader/frontend.h"
#include "testsuite/fuzz/targets.h"

#define SOCKET_ROOM 65536

static struct module_file module = { .path = "fuzzed.ko", .name = "fuzzed" };

static void open_module(const void *bytes, size_t size)
{
	buffer_append(&module.image, bytes, size);
	elf_version(EV_CURRENT);
	module.elf = elf_memory(module.image.bytes, size);
}

static void run(const uint8_t *bytes, size_t size)
{
	struct run_options options = { .settings = (char *[]){ NULL }, .timeout_seconds = -1 };
	int ends[2];

	if (!module.elf)
		give_files("SAMPLES", "libmodule_info.so", open_module);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ||
	    !write_all(ends[1], bytes, size < SOCKET_ROOM ? size : SOCKET_ROOM))
		abort();
	close(ends[1]);

	struct transport *transport = transport_open_remote(ends[0]);

	frontend_run(&options, &module, transport);
	transport_close(transport);
}

static void give_seeds(void (*take)(const void *bytes, size_t size))
{
	static const struct {
		int code;
		struct sp_object_description object __attribute__((packed));
	} described = { 0, { .number = SP_FIRST_OBJECT, .kind = SP_OBJECT_GENERATED, .pid = 7 } };
	static const char perf_map[] = "\0\0\0\0001000 40 generated\n";
	const struct sp_user_frame frame = { 0x1010, 0x1010, SP_FIRST_OBJECT, 0, SP_STYLE_FULL };
	const char kernel_frame[sizeof(struct sp_kernel_frame) + 4] = { 0 };
	AUTO_BUFFER struct buffer records = { 0 };

	record_append(&records, STREAM_LOADED, &(int){ 0 }, sizeof(int));
	record_append(&records, SP_RECORD_TEXT, "text\n", 5);
	record_append(&records, SP_RECORD_STARTED, "", 0);
	record_append(&records, SP_RECORD_WARNING, "warning", 7);
	record_append(&records, SP_RECORD_USER_FRAME, &frame, sizeof(frame));
	take(records.bytes, records.length);
	record_append(&records, STREAM_FILE, &described, sizeof(described));
	record_append(&records, STREAM_FILE, &(int){ 0 }, sizeof(int));
	record_append(&records, STREAM_FILE, perf_map, sizeof(perf_map) - 1);
	record_append(&records, SP_RECORD_NEW_OBJECTS, "", 0);
	record_append(&records, SP_RECORD_KERNEL_FRAME, kernel_frame, sizeof(kernel_frame));
	record_append(&records, SP_RECORD_DISARMED, "", 0);
	record_append(&records, SP_RECORD_FINISHED, "", 0);
	record_append(&records, STREAM_DONE, "", 0);
	take(records.bytes, records.length);
}

const struct fuzz_target records_target = { "records", run, give_seeds };
