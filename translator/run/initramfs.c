// SPDX-License-Identifier: GPL-2.0-or-later
/* An uncompressed cpio archive in the "newc" format, which is all that the kernel reads. */
#include "translator/run/initramfs.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/running_kernel.h"
#include "lib/util/sysroot.h"
#include "translator/module/elf_file.h"
#include "lib/util/text.h"
#include "translator/run/init/job.h"

#define SIGNATURE_SEARCH 128

struct archive {
	struct kernel *kernel;
	struct buffer bytes;
	struct buffer job;
	struct name_table modules;
};

static void pad(struct buffer *bytes)
{
	while (bytes->length % 4 != 0)
		buffer_putc(bytes, '\0');
}

static void add_member(struct archive *archive, const char *name, const struct buffer *contents)
{
	/* Inode, mode, owner, group, links, time, size, two devices, name's size and checksum. */
	const size_t fields[13] = {
		[1] = S_IFREG | S_IRWXU,
		[4] = 1,
		[6] = contents->length,
		[11] = strlen(name) + 1,
	};

	buffer_puts(&archive->bytes, "070701");
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		buffer_printf(&archive->bytes, "%08zx", fields[i]);
	put_entry(&archive->bytes, "", name);
	pad(&archive->bytes);
	buffer_append(&archive->bytes, buffer_text(contents), contents->length);
	pad(&archive->bytes);
}

static struct error *add_file(struct archive *archive, const char *name, const char *path)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct error *error = file_read(path, &contents);

	if (error)
		return error;

	/* A signature counts only at the very end, and a cached copy has a few bytes after it. */
	size_t tail = MIN(contents.length, SIGNATURE_SEARCH);
	const char *mark = memmem(contents.bytes + contents.length - tail, tail,
				  MODULE_SIGNATURE_MARK, strlen(MODULE_SIGNATURE_MARK));

	if (mark)
		buffer_resize(&contents, mark + strlen(MODULE_SIGNATURE_MARK) - contents.bytes);
	add_member(archive, name, &contents);
	return NULL;
}

static void add_to_job(struct archive *archive, enum job_field field, const char *value)
{
	put_entry(&archive->job, (char[]){ field, 0 }, value);
}

/* The modules that this one needs, with commas. An unpacked kernel has no modules.dep to ask. */
static char *dependencies_of(const char *path)
{
	AUTO_ELF_FILE struct elf_file module = { 0 };
	size_t size;

	error_free(elf_file_open(&module, path, false));

	const char *entries = elf_file_section(&module, ".modinfo", &size);

	for (size_t at = 0; at < size; at += strnlen(entries + at, size - at) + 1) {
		char *entry = arena_strndup(entries + at, strnlen(entries + at, size - at));

		if (starts_with(entry, "depends="))
			return entry + strlen("depends=");
	}
	return NULL;
}

static struct error *add_module(struct archive *archive, const char *name)
{
	const char *path;

	if (!*name || name_table_get(&archive->modules, name))
		return NULL;
	name_table_put(&archive->modules, name, name);

	struct error *error = kernel_module_file(archive->kernel, name, &path);
	char *dependencies = error ? NULL : dependencies_of(path);

	for (const char *needed; !error && (needed = strsep(&dependencies, ","));)
		error = add_module(archive, needed);
	if (error)
		return error;

	const char *member = arena_printf("%s.ko", name);

	add_to_job(archive, JOB_MODULE, member);
	return add_file(archive, member, path);
}

static struct error *add_drivers(struct archive *archive)
{
	static const struct {
		const char *option, *module;
		bool is_optional;
	} drivers[] = {
		{ "CONFIG_VIRTIO_PCI", "virtio_pci", false },
		{ "CONFIG_VIRTIO_CONSOLE", "virtio_console", false },
		{ "CONFIG_VIRTIO_FS", "virtiofs", false },
		{ "CONFIG_OVERLAY_FS", "overlay", true },
	};
	struct error *error = NULL;

	for (size_t i = 0; i < COUNT_OF(drivers) && !error; i++) {
		const char *value = kernel_config(archive->kernel, drivers[i].option);

		if (*value == 'm')
			error = error_advise(
				add_module(archive, drivers[i].module),
				"--vm needs the kernel's own modules: install its whole package");
		else if (!*value && !drivers[i].is_optional)
			error = error_advise(error_new("kernel %s lacks %s, which --vm needs",
						       archive->kernel->release, drivers[i].option),
					     "name another kernel with -r");
	}
	return error;
}

static void describe_job(struct archive *archive, const struct guest_job *job, const char *folder)
{
	const char *temporary = getenv("TMPDIR");

	add_to_job(archive, JOB_FOLDER, folder);
	if (sysroot())
		add_to_job(archive, JOB_SYSROOT, sysroot());
	add_to_job(archive, JOB_SCRATCH, "/tmp");
	add_to_job(archive, JOB_SCRATCH, "/var/tmp");
	if (temporary && *temporary == '/' && !starts_with(temporary, "/tmp") &&
	    !starts_with(temporary, "/var/tmp"))
		add_to_job(archive, JOB_SCRATCH, temporary);
	vector_each(scratch, &job->scratch_folders)
		add_to_job(archive, JOB_SCRATCH, *scratch);
	for (char **variable = environ; *variable; variable++)
		add_to_job(archive, JOB_VARIABLE, *variable);
	vector_each(word, &job->command)
		add_to_job(archive, JOB_ARGUMENT, *word);
}

struct error *initramfs_make(const struct guest_job *job, const char *folder, int *fd)
{
	struct archive archive = { .kernel = job->kernel };
	struct error *error =
		error_advise(add_file(&archive, "init", job->init), "install Spile again");

	if (!error)
		error = add_drivers(&archive);
	if (!error) {
		describe_job(&archive, job, folder);
		add_member(&archive, JOB_FILE, &archive.job);
		add_member(&archive, "TRAILER!!!", &(struct buffer){ 0 });
		*fd = memfd_create("initramfs", MFD_CLOEXEC);
		if (*fd < 0 || !write_all(*fd, archive.bytes.bytes, archive.bytes.length))
			error = error_from_errno("cannot keep the guest's initramfs in memory");
	}
	buffer_free(&archive.bytes);
	buffer_free(&archive.job);
	return error;
}
