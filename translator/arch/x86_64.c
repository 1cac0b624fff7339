// SPDX-License-Identifier: GPL-2.0-or-later
/* The descriptor of x86-64. */
#include <string.h>

#include "lib/util/arena.h"
#include "lib/util/decompress.h"
#include "translator/arch/abis.h"
#include "translator/arch/tsc.h"
#include "translator/architecture.h"

#define SECTOR_SIZE 512
#define BOOT_MAGIC 0x53726448 /* "HdrS" */

/* Places in a bzImage's header. */
#define SETUP_SECTORS_AT 0x1f1
#define MAGIC_AT 0x202
#define PAYLOAD_OFFSET_AT 0x248
#define PAYLOAD_LENGTH_AT 0x24c

static uint32_t field_at(const struct buffer *file, size_t place)
{
	uint32_t field = 0;

	if (place + sizeof(field) <= file->length)
		memcpy(&field, file->bytes + place, sizeof(field));
	return field;
}

static bool unpack_image(const struct buffer *file, struct buffer *elf)
{
	size_t setup_sectors = (uint8_t)field_at(file, SETUP_SECTORS_AT);
	size_t start = (setup_sectors + 1) * SECTOR_SIZE + field_at(file, PAYLOAD_OFFSET_AT);
	size_t size = field_at(file, PAYLOAD_LENGTH_AT);

	if (field_at(file, MAGIC_AT) != BOOT_MAGIC || start + size > file->length)
		return decompress(file->bytes, file->length, elf);
	return decompress(file->bytes + start, size, elf);
}

/* The guest's own calibration can make its clock, or a CPU's delay loop, many times too fast. */
static const char *clock_arguments(long ticks)
{
	long kilohertz = tsc_kilohertz();

	if (kilohertz <= 0 || ticks <= 0)
		return "";
	return arena_printf(" tsc_early_khz=%ld lpj=%ld", kilohertz, kilohertz * 1000 / ticks);
}

/* A CPU runs these before it has loaded its table of interrupts, or its per-CPU base. */
static const char *const untrappable_functions[] = {
	"start_secondary",
	"cr4_init",
	"cpu_init_secondary",
	"cpu_init_exception_handling",
	"cpu_init_fred_*",
	"setup_getcpu",
	"tss_setup_*",
	"setup_ghcb",
	"load_current_idt",
	"early_setup_idt",
	"cr4_update_irqsoff",
	"cr4_read_shadow",
	"native_read_cr?",
	"native_write_cr?",
	"native_load_?dt",
	"native_load_tr_desc",
	"native_write_gdt_entry",
	"native_read_msr",
	"native_write_msr",
	"pv_native_*",
	"load_direct_gdt",
	"load_fixmap_gdt",
	"*restore_processor_state",
	"fix_processor_context",
	"*_startup_64*",
	"wakeup_long64",
	"restore_registers",
	"machine_kexec",
	NULL,
};

const struct architecture x86_64_architecture = {
	.name = "x86_64",
	.machine_name = "x86_64",
	.kbuild_name = "x86",
	.debian_name = "amd64",
	.abis = { &x86_64_abi, &i386_abi },
	.boot_file = "arch/x86/boot/bzImage",
	.untrappable_functions = untrappable_functions,
	.has_watchpoints = true,
	.unpack_image = unpack_image,
	.qemu = {
		.program = "qemu-system-x86_64",
		.package = "qemu-system-x86",
		/* The default machine routes interrupts by ACPI code, which is slow to interpret. */
		.machine = "q35,sata=off,smbus=off,",
		/* Little beyond the baseline, which is the fastest to emulate, but with the kernel's protections. */
		.emulated_cpu = "qemu64,+smap,+smep,+rdrand,+rdtscp,+ssse3,+sse4.1,+sse4.2,+popcnt,+cx16",
		.kernel_arguments = "console=ttyS0 tsc=reliable no_timer_check",
		.kvm_flags = { " vmx ", " svm " },
		.clock_arguments = clock_arguments,
	},
};
