// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the target kernel and its headers. Kernels are looked for under each root that
 * $SPILE_KERNEL_PATH lists, by default "/", so packages work whether installed or only unpacked.
 */
#include "translator/build/kernel.h"

#include <dirent.h>
#include <string.h>
#include <sys/utsname.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/architecture.h"

#define RELEASE_DEFINITION "#define UTS_RELEASE \""

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

static string_list search_roots(void)
{
	const char *search = getenv("SPILE_KERNEL_PATH");
	char *rest = arena_strdup(search && *search ? search : "/");
	string_list roots = { 0 };

	for (const char *root; (root = strsep(&rest, ":"));) {
		AUTO_FREE char *real = realpath(root, NULL);

		if (real)
			vector_push(&roots, strcmp(real, "/") == 0 ? "" : arena_strdup(real));
	}
	return roots;
}

static const char *modules_dir_under(const char *root, const char *release)
{
	const char *classic = arena_printf("%s/lib/modules/%s", root, release);
	const char *merged = arena_printf("%s/usr/lib/modules/%s", root, release);

	return !exists(classic) && exists(merged) ? merged : classic;
}

static struct kernel kernel_under(const char *root, const char *release)
{
	struct kernel kernel = { .release = release, .root = root };
	const char *packaged = arena_printf("%s/usr/src/linux-headers-%s", root, release);

	kernel.modules_dir = modules_dir_under(root, release);
	kernel.build_dir = arena_printf("%s/build", kernel.modules_dir);
	/* In an unpacked package the link may be absolute, and so lead out of the root. */
	if (exists(packaged) && (*root || !exists(kernel.build_dir)))
		kernel.build_dir = packaged;
	return kernel;
}

static bool has_headers(const struct kernel *kernel)
{
	return exists(arena_printf("%s/Makefile", kernel->build_dir)) &&
	       exists(arena_printf("%s/Module.symvers", kernel->build_dir));
}

struct error *kernel_check_headers(const struct kernel *kernel)
{
	if (has_headers(kernel))
		return NULL;
	return error_advise(
		error_new("the headers of kernel %s are missing from %s", kernel->release,
			  kernel->build_dir),
		"install linux-headers-%s (kernel-devel on Fedora), or name another kernel with -r",
		kernel->release);
}

const char *kernel_boot_file(const struct kernel *kernel)
{
	const char *candidates[] = {
		arena_printf("%s/boot/vmlinuz-%s", kernel->root, kernel->release),
		arena_printf("%s/vmlinuz", kernel->modules_dir),
		arena_printf("%s/" KERNEL_BOOT_FILE, kernel->build_dir),
	};

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
		if (exists(candidates[i]))
			return candidates[i];
	return NULL;
}

static struct kernel kernel_by_release(const char *release)
{
	string_list roots = search_roots();
	struct kernel best = kernel_under(roots.count > 0 ? roots.items[0] : "", release);
	int best_score = 0;

	vector_each(root, &roots) {
		struct kernel kernel = kernel_under(*root, release);
		int score = 2 * has_headers(&kernel) + (kernel_boot_file(&kernel) != NULL);

		if (score > best_score) {
			best = kernel;
			best_score = score;
		}
	}
	return best;
}

static struct error *kernel_by_folder(const char *folder, struct kernel *kernel)
{
	AUTO_BUFFER struct buffer header = { 0 };
	AUTO_FREE char *real = realpath(folder, NULL);

	error_free(file_read(arena_printf("%s/include/generated/utsrelease.h", folder), &header));

	const char *definition = strstr(buffer_text(&header), RELEASE_DEFINITION);

	if (!real || !definition)
		return error_advise(
			error_new("'%s' holds no configured kernel headers", folder),
			"give -r a release, or a folder such as /lib/modules/RELEASE/build");
	definition += strlen(RELEASE_DEFINITION);

	const char *release = arena_strndup(definition, strcspn(definition, "\""));
	const char *packaged = strstr(real, "/usr/src/");

	*kernel = kernel_under(packaged ? arena_strndup(real, packaged - real) : "", release);
	kernel->build_dir = arena_strdup(real);
	return NULL;
}

static void add_releases(const char *root, const char *folder, string_list *releases)
{
	struct dirent **entries = NULL;
	int count = scandir(arena_printf("%s/%s", root, folder), &entries, NULL, NULL);

	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			vector_push(releases, arena_strdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

static struct error *newest_bootable_kernel(struct kernel *newest)
{
	string_list roots = search_roots();
	string_list releases = { 0 };

	vector_each(root, &roots) {
		add_releases(*root, "lib/modules", &releases);
		add_releases(*root, "usr/lib/modules", &releases);
	}
	vector_each(release, &releases) {
		if (newest->release && strverscmp(*release, newest->release) <= 0)
			continue;

		struct kernel kernel = kernel_by_release(*release);
		const char *image = kernel_boot_file(&kernel);

		if (image && access(image, R_OK) == 0 && has_headers(&kernel))
			*newest = kernel;
	}
	if (newest->release)
		return NULL;
	return error_advise(
		error_new("--vm found no kernel that has both a readable image and headers"),
		"install linux-image-cloud-amd64 and linux-headers-cloud-amd64, or unpack them in a folder that SPILE_KERNEL_PATH names");
}

struct error *kernel_select(struct session *session)
{
	const struct options *options = &session->options;
	struct kernel *kernel = arena_new(struct kernel);
	struct error *error = NULL;
	struct utsname host;

	if (uname(&host) != 0)
		return error_from_errno("cannot tell which kernel is running");
	if (options->release && strchr(options->release, '/'))
		error = kernel_by_folder(options->release, kernel);
	else if (options->release)
		*kernel = kernel_by_release(options->release);
	else if (options->vm)
		error = newest_bootable_kernel(kernel);
	else
		*kernel = kernel_by_release(arena_strdup(host.release));
	if (error)
		return error;
	kernel->architecture = arena_strdup(host.machine);
	kernel->is_running = !options->vm && strcmp(kernel->release, host.release) == 0;
	session->kernel = kernel;
	return NULL;
}

static void read_config(struct kernel *kernel)
{
	const char *candidates[] = {
		arena_printf("%s/.config", kernel->build_dir),
		arena_printf("%s/boot/config-%s", kernel->root, kernel->release),
	};

	/* So that every option follows a newline. */
	buffer_putc(&kernel->config, '\n');
	for (size_t i = 0; i < COUNT_OF(candidates) && kernel->config.length == 1; i++)
		error_free(file_read(candidates[i], &kernel->config));
}

const char *kernel_config(struct kernel *kernel, const char *option)
{
	if (kernel->config.length == 0)
		read_config(kernel);

	AUTO_FREE char *assignment = must_printf("\n%s=", option);
	const char *value = strstr(buffer_text(&kernel->config), assignment);

	if (!value)
		return "";
	value += strlen(assignment);

	size_t length = strcspn(value, "\n");

	if (length >= 2 && value[0] == '"')
		return arena_strndup(value + 1, length - 2);
	return arena_strndup(value, length);
}
