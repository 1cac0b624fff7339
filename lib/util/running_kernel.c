// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/running_kernel.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define LOCKDOWN_PATH "/sys/kernel/security/lockdown"
#define GUEST_REMEDY "use 'stap --vm' to run the script in a virtual machine"

static bool read_quietly(const char *path, struct buffer *contents)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd >= 0 && read_to_end(fd, contents);
}

static bool file_contains(const char *path, const char *text)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	return read_quietly(path, &contents) && strstr(buffer_text(&contents), text);
}

static bool has_module_capability(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return !syscall(SYS_capget, &header, sets) &&
	       (sets[CAP_TO_INDEX(CAP_SYS_MODULE)].effective & CAP_TO_MASK(CAP_SYS_MODULE));
}

bool running_kernel_is_locked_down(void)
{
	return file_contains(LOCKDOWN_PATH, "[integrity]");
}

bool running_kernel_needs_signature(void)
{
	return running_kernel_is_locked_down() ||
	       file_contains("/sys/module/module/parameters/sig_enforce", "Y");
}

struct error *running_kernel_check_modules(void)
{
	if (access("/proc/modules", F_OK))
		return error_advise(error_new("this kernel was built without support for modules"),
				    GUEST_REMEDY);
	if (file_contains("/proc/sys/kernel/modules_disabled", "1"))
		return error_advise(
			error_new(
				"loading modules is turned off until the next boot (kernel.modules_disabled)"),
			GUEST_REMEDY);
	return NULL;
}

struct error *running_kernel_check_privilege(void)
{
	if (!has_module_capability())
		return error_advise(
			error_new("loading a module takes root's privilege (CAP_SYS_MODULE)"),
			"%s, or " GUEST_REMEDY,
			geteuid() ? "run it with sudo" : "run it outside this container");
	return NULL;
}

struct error *running_kernel_check_lockdown(void)
{
	if (file_contains(LOCKDOWN_PATH, "[confidentiality]"))
		return error_advise(
			error_new(
				"this kernel's lockdown is in confidentiality mode, which forbids tracing"),
			"boot with lockdown=integrity, or " GUEST_REMEDY);
	return NULL;
}

struct error *running_kernel_check_loading(void)
{
	struct error *error = running_kernel_check_modules() ?: running_kernel_check_privilege();

	return error ?: running_kernel_check_lockdown();
}

static size_t note_align(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

static char *build_id_from_notes(const void *notes, size_t size)
{
	const unsigned char *bytes = notes;
	Elf64_Nhdr header;

	for (size_t offset = 0; offset + sizeof(header) <= size;) {
		memcpy(&header, bytes + offset, sizeof(header));

		size_t name = offset + sizeof(header), value = name + note_align(header.n_namesz);
		struct buffer hex = { 0 };

		offset = value + note_align(header.n_descsz);
		if (offset > size || header.n_type != NT_GNU_BUILD_ID ||
		    header.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
			continue;
		for (size_t i = 0; i < header.n_descsz; i++)
			buffer_printf(&hex, "%02x", bytes[value + i]);
		return hex.bytes;
	}
	return NULL;
}

char *running_kernel_build_id(void)
{
	AUTO_BUFFER struct buffer notes = { 0 };

	if (!read_quietly("/sys/kernel/notes", &notes))
		return NULL;
	return build_id_from_notes(notes.bytes, notes.length);
}
