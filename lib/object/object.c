// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens ELF files through libdwfl and relates their addresses to their file offsets. */
#include "lib/object/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define NAME_AN_OBJECT "name a compiled program, shared library or kernel module"

/* libdwfl unpacks kernel modules by itself. */
static bool is_compressed(const unsigned char *start)
{
	return !memcmp(start, "\3757zXZ", 5) || !memcmp(start, "\037\213", 2) ||
	       !memcmp(start, "\050\265\057\375", 4);
}

static struct error *not_elf(const char *name, const unsigned char *start)
{
	if (!memcmp(start, "#!", 2))
		return error_advise(error_new("'%s' is not an ELF file but a script", name),
				    "name its interpreter instead");
	return error_advise(error_new("'%s' is not an ELF file", name), NAME_AN_OBJECT);
}

static struct error *damaged(const struct object *object, const char *cause)
{
	return error_advise(error_new("'%s' is not a usable ELF file: %s", object->name, cause),
			    "rebuild or reinstall it");
}

static struct error *report_module(struct object *object, int fd)
{
	Elf32_Ehdr start = { 0 };

	if (pread(fd, &start, sizeof(start), 0) < 0)
		return error_from_errno("cannot read '%s'", object->name);

	bool compressed = is_compressed(start.e_ident);

	if (!compressed && memcmp(start.e_ident, ELFMAG, SELFMAG) != 0)
		return not_elf(object->name, start.e_ident);

	AUTO_CLOSE int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

	if (copy < 0)
		return error_from_errno("cannot open '%s'", object->name);
	object->session = dwfl_begin(debug_file_callbacks());
	if (!object->session)
		out_of_memory();
	if (compressed || start.e_type == ET_REL)
		object->module =
			dwfl_report_offline(object->session, object->name, object->name, copy);
	else
		object->module =
			dwfl_report_elf(object->session, object->name, object->name, copy, 0, true);
	if (!object->module)
		return compressed ? not_elf(object->name, start.e_ident)
				  : damaged(object, dwfl_errmsg(-1));
	take_fd(&copy);
	dwfl_report_end(object->session, NULL, NULL);

	void **user_data;

	dwfl_module_info(object->module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
	*user_data = object;
	return NULL;
}

static struct error *read_segments(struct object *object)
{
	size_t count;

	if (elf_getphdrnum(object->elf, &count))
		return damaged(object, elf_errmsg(-1));
	object->segments = must_alloc((count + 1) * sizeof(GElf_Phdr));
	for (size_t i = 0; i < count && i < PN_XNUM; i++) {
		GElf_Phdr *segment = &object->segments[object->segment_count++];

		if (!gelf_getphdr(object->elf, (int)i, segment))
			return damaged(object, elf_errmsg(-1));
		/* Separate debug files keep headers for contents that they lack. */
		if (segment->p_offset > object->image_size)
			segment->p_offset = object->image_size;
		if (segment->p_filesz > object->image_size - segment->p_offset)
			segment->p_filesz = object->image_size - segment->p_offset;
	}
	return NULL;
}

static void read_build_id(struct object *object)
{
	struct build_id *id = &object->build_id;
	AUTO_BUFFER struct buffer text = { 0 };
	GElf_Addr address;
	int size = dwfl_module_build_id(object->module, &id->bytes, &address);

	if (size > 0) {
		const uint8_t *found = NULL;

		id->size = size;
		if (!object_address_to_offset(object, address, &id->offset))
			found = memmem(object->image, object->image_size, id->bytes, id->size);
		if (found)
			id->offset = found - object->image;
	}
	for (size_t i = 0; i < id->size; i++)
		buffer_printf(&text, "%02x", id->bytes[i]);
	id->text = must_strdup(buffer_text(&text));
}

static struct error *load(struct object *object, int fd)
{
	if (fstat(fd, &object->status))
		return error_from_errno("cannot read '%s'", object->name);
	if (!S_ISREG(object->status.st_mode))
		return error_advise(
			error_new("'%s' is not an ELF file but a %s", object->name,
				  S_ISDIR(object->status.st_mode) ? "directory" : "special file"),
			NAME_AN_OBJECT);

	struct error *error = report_module(object, fd);
	GElf_Addr bias;

	if (error)
		return error;
	object->elf = dwfl_module_getelf(object->module, &bias);
	if (!object->elf)
		return damaged(object, dwfl_errmsg(-1));
	object->image = (const uint8_t *)elf_rawfile(object->elf, &object->image_size);
	if (!object->image || !gelf_getehdr(object->elf, &object->header))
		return damaged(object, elf_errmsg(-1));
	error = read_segments(object);
	if (!error)
		read_build_id(object);
	return error;
}

struct error *object_open_fd(int fd, const char *name, struct object **result)
{
	AUTO_OBJECT struct object *object = must_alloc(sizeof(*object));

	object->name = must_strdup(name);
	object->debug_file.fd = -1;

	struct error *error = load(object, fd);

	*result = error ? NULL : take_pointer(object);
	return error;
}

struct error *object_open(const char *path, struct object **object)
{
	/* Opening a named pipe must not wait for a writer. */
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	*object = NULL;
	if (fd < 0)
		return error_advise(error_from_errno("cannot open '%s'", path),
				    "check the path and its permissions");
	return object_open_fd(fd, path, object);
}

struct error *object_open_memory(const void *bytes, size_t size, const char *name,
				 struct object **object)
{
	AUTO_CLOSE int fd = memfd_create("spile-object", MFD_CLOEXEC);

	*object = NULL;
	if (fd < 0 || !write_all(fd, bytes, size))
		return error_from_errno("cannot keep a copy of '%s'", name);
	return object_open_fd(fd, name, object);
}

struct error *object_check_loadable(const struct object *object)
{
	if (object->header.e_type == ET_EXEC || object->header.e_type == ET_DYN)
		return NULL;
	return error_advise(
		error_new("'%s' is neither a program nor a shared library", object->name),
		"name the file that it is linked into; a kernel module goes by its name");
}

void object_close(struct object *object)
{
	if (!object)
		return;
	source_index_free(object->source_index);
	dwfl_end(object->session);
	elf_end(object->debug_file.elf);
	cleanup_close(&object->debug_file.fd);
	free(object->debug_file.path);
	free(object->debug_file.rejected_path);
	free((char *)object->build_id.text);
	free(object->segments);
	free(object->name);
	free(object);
}

void object_cleanup(struct object **object)
{
	object_close(*object);
}

const char *object_name(const struct object *object)
{
	return object->name;
}

Elf *object_elf(const struct object *object)
{
	return object->elf;
}

const GElf_Ehdr *object_header(const struct object *object)
{
	return &object->header;
}

const struct build_id *object_build_id(const struct object *object)
{
	return &object->build_id;
}

Dwfl_Module *object_module(const struct object *object)
{
	return object->module;
}

Dwarf *object_dwarf(struct object *object, Dwarf_Addr *bias)
{
	return dwfl_module_getdwarf(object->module, bias);
}

Elf_Data *elf_data_named(Elf *elf, const char *section_name, GElf_Shdr *header)
{
	Elf_Scn *section = elf ? elf_section_named(elf, section_name, header) : NULL;
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return data && data->d_buf ? data : NULL;
}
