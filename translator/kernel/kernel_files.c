// SPDX-License-Identifier: GPL-2.0-or-later
/* The target kernel's image and modules, as plain ELF files. */
#include "translator/kernel/kernel.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/decompress.h"
#include "lib/util/file.h"
#include "lib/util/order.h"
#include "lib/util/running_kernel.h"

typedef bool unpacker(const struct buffer *packed, struct buffer *plain);

static bool unpack_module(const struct buffer *packed, struct buffer *plain)
{
	return decompress(packed->bytes, packed->length, plain);
}

static bool is_elf_file(const char *path)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	char magic[SELFMAG];

	return fd >= 0 && read(fd, magic, SELFMAG) == SELFMAG &&
	       memcmp(magic, ELFMAG, SELFMAG) == 0;
}

static struct error *decompress_to_cache(const char *packed, unpacker *unpack,
					 const struct cache_key *key, char **path)
{
	AUTO_BUFFER struct buffer file = { 0 };
	AUTO_BUFFER struct buffer plain = { 0 };
	struct error *error = file_read(packed, &file);

	if (error)
		return error;
	if (!unpack(&file, &plain))
		return error_new("'%s' is damaged, or not compressed with gzip, xz, zstd or LZ4",
				 packed);
	return cache_store_file("elf", key, plain.bytes, plain.length, path);
}

static struct error *plain_elf_file(const char *packed, unpacker *unpack, const char **path)
{
	struct cache_key key = { 0 };

	*path = packed;
	if (is_elf_file(packed))
		return NULL;
	cache_key_add_text(&key, packed);
	cache_key_add_stamp(&key, packed);

	AUTO_FREE char *cached = cache_find_file("elf", &key);
	struct error *error = cached ? NULL : decompress_to_cache(packed, unpack, &key, &cached);

	*path = error ? NULL : arena_strdup(cached);
	return error;
}

struct error *kernel_image(struct kernel *kernel, const char **path)
{
	const char *boot_file = kernel->image ? NULL : kernel_boot_file(kernel);
	struct error *error =
		boot_file ? plain_elf_file(boot_file, kernel->architecture->unpack_image,
					   &kernel->image)
			  : NULL;

	*path = kernel->image;
	if (error || kernel->image)
		return error;
	return error_advise(error_new("the image of kernel %s is missing from %s/boot",
				      kernel->release, kernel->root),
			    "install linux-image-%s, or name another kernel with -r",
			    kernel->release);
}

static const char *hex_text(const unsigned char *bytes, size_t size)
{
	AUTO_BUFFER struct buffer text = { 0 };

	for (size_t i = 0; i < size; i++)
		buffer_printf(&text, "%02x", bytes[i]);
	return arena_strdup(buffer_text(&text));
}

static const char *running_build_id(void)
{
	AUTO_FREE char *text = running_kernel_build_id();

	return text ? arena_strdup(text) : NULL;
}

/*
 * The image comes first even for the running kernel: after an upgrade in place it matches the
 * headers, and staprun can then tell that the kernel in memory does not.
 */
const char *kernel_build_id(struct kernel *kernel)
{
	const char *path = NULL;

	error_free(kernel_image(kernel, &path));
	if (!path)
		return kernel->is_running ? running_build_id() : NULL;
	elf_version(EV_CURRENT);

	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *bytes;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	const char *text = size > 0 ? hex_text(bytes, size) : NULL;

	elf_end(elf);
	return text;
}

char *canonical_module_name(const char *name)
{
	char *canonical = arena_strdup(name);

	for (char *dash = canonical; (dash = strpbrk(dash, "-,"));)
		*dash = '_';
	return canonical;
}

static void add_module(struct kernel *kernel, const FTSENT *file)
{
	static const char *const suffixes[] = { ".ko", ".ko.xz", ".ko.zst", ".ko.gz" };
	const char *suffix = strchrnul(file->fts_name, '.');

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		if (strcmp(suffix, suffixes[i]) != 0)
			continue;

		const char *name = canonical_module_name(
			arena_strndup(file->fts_name, suffix - file->fts_name));
		bool is_known = name_table_get(&kernel->module_paths, name) != NULL;

		if (!is_known)
			vector_push(&kernel->module_names, name);
		/* As for modprobe, an update wins over the distribution's module. */
		if (!is_known || strstr(file->fts_path, "/updates/"))
			name_table_put(&kernel->module_paths, name, arena_strdup(file->fts_path));
	}
}

/* Walks the folder, because a package that is only unpacked has no modules.dep. */
string_list kernel_module_names(struct kernel *kernel)
{
	string_list *names = &kernel->module_names;

	if (names->count > 0)
		return *names;

	char *folders[] = { (char *)kernel->modules_dir, NULL };
	FTS *walk =
		fts_open(folders, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);

	if (!walk)
		return *names;
	for (const FTSENT *file; (file = fts_read(walk));)
		add_module(kernel, file);
	fts_close(walk);
	if (names->count > 0)
		qsort(names->items, names->count, sizeof(*names->items), order_strings);
	return *names;
}

struct error *kernel_module_file(struct kernel *kernel, const char *name, const char **path)
{
	kernel_module_names(kernel);

	const char *packed = name_table_get(&kernel->module_paths, canonical_module_name(name));

	if (packed)
		return plain_elf_file(packed, unpack_module, path);
	return error_advise(error_new("kernel %s has no module '%s' under %s", kernel->release,
				      name, kernel->modules_dir),
			    "check the name; code that is built in belongs to 'kernel'");
}

bool kernel_has_built_in(const struct kernel *kernel, const char *module)
{
	AUTO_BUFFER struct buffer list = { 0 };

	error_free(file_read(arena_printf("%s/modules.builtin", kernel->modules_dir), &list));
	return strstr(canonical_module_name(buffer_text(&list)),
		      arena_printf("/%s.ko\n", canonical_module_name(module)));
}
