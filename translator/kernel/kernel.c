// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the target kernel and its headers. Kernels are looked for under each root that
 * $SPILE_KERNEL_PATH lists, so packages work whether installed or only unpacked. By default those
 * are "/" and the folder beside the cache where ./dev unpacks them.
 */
#include "translator/kernel/kernel.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <sys/utsname.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/sysroot.h"
#include "translator/kernel/foreign_kernel.h"

#define OLDEST_RELEASE "5.10"
#define RELEASE_DEFINITION "#define UTS_RELEASE \""

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

static void add_root(string_list *roots, const char *root)
{
	AUTO_FREE char *real = root ? realpath(root, NULL) : NULL;

	if (real)
		vector_push(roots, strcmp(real, "/") == 0 ? "" : arena_strdup(real));
}

static string_list search_roots(void)
{
	const char *search = getenv("SPILE_KERNEL_PATH");
	char *rest = arena_strdup(search && *search ? search : "/");
	string_list roots = { 0 };

	add_root(&roots, sysroot());
	for (const char *root; (root = strsep(&rest, ":"));)
		add_root(&roots, root);
	if (!(search && *search)) {
		AUTO_FREE char *unpacked = cache_neighbour("kernels");

		add_root(&roots, unpacked);
	}
	for (const struct architecture *const *each = architectures; *each; each++)
		if (*each != architecture_of_host())
			add_root(&roots, foreign_kernel_root(*each));
	return roots;
}

static const char *modules_dir_under(const char *root, const char *release)
{
	const char *classic = arena_printf("%s/lib/modules/%s", root, release);
	const char *merged = arena_printf("%s/usr/lib/modules/%s", root, release);

	return !exists(classic) && exists(merged) ? merged : classic;
}

/* The headers tell; without them, it is taken to be the `expected` one. */
static const struct architecture *architecture_in(const char *build_dir,
						  const struct architecture *expected)
{
	const struct architecture *found = NULL;

	for (const struct architecture *const *each = architectures; *each; each++)
		if ((!found || *each == expected) &&
		    exists(arena_printf("%s/arch/%s/include/generated", build_dir,
					(*each)->kbuild_name)))
			found = *each;
	return found ?: expected;
}

static struct kernel kernel_under(const char *root, const char *release,
				  const struct architecture *expected)
{
	struct kernel kernel = { .release = release, .root = root };
	const char *packaged = arena_printf("%s/usr/src/linux-headers-%s", root, release);

	kernel.modules_dir = modules_dir_under(root, release);
	kernel.build_dir = arena_printf("%s/build", kernel.modules_dir);
	/* In an unpacked package the link may be absolute, and so lead out of the root. */
	if (exists(packaged) && (*root || !exists(kernel.build_dir)))
		kernel.build_dir = packaged;
	kernel.architecture = architecture_in(kernel.build_dir, expected);
	return kernel;
}

static bool has_headers(const struct kernel *kernel)
{
	return exists(arena_printf("%s/Makefile", kernel->build_dir)) &&
	       exists(arena_printf("%s/Module.symvers", kernel->build_dir));
}

struct error *kernel_check_version(const struct kernel *kernel)
{
	if (!isdigit((unsigned char)*kernel->release) ||
	    strverscmp(kernel->release, OLDEST_RELEASE) >= 0)
		return NULL;
	return error_advise(error_new("kernel %s is too old: Spile needs " OLDEST_RELEASE
				      " or later",
				      kernel->release),
			    "boot a newer kernel, or name one with -r");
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
		arena_printf("%s/%s", kernel->build_dir, kernel->architecture->boot_file),
	};

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
		if (exists(candidates[i]))
			return candidates[i];
	return NULL;
}

static struct kernel kernel_by_release(const char *release, const struct architecture *expected)
{
	string_list roots = search_roots();
	struct kernel best = kernel_under(roots.count > 0 ? roots.items[0] : "", release, expected);
	int best_score = 0;

	vector_each(root, &roots) {
		struct kernel kernel = kernel_under(*root, release, expected);
		int score = 2 * has_headers(&kernel) + (kernel_boot_file(&kernel) != NULL);

		score += 4 * (has_headers(&kernel) && kernel.architecture == expected);
		if (score > best_score) {
			best = kernel;
			best_score = score;
		}
	}
	return best;
}

static struct error *kernel_by_folder(const char *folder, const struct architecture *expected,
				      struct kernel *kernel)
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

	*kernel = kernel_under(packaged ? arena_strndup(real, packaged - real) : "", release,
			       expected);
	kernel->build_dir = arena_strdup(real);
	kernel->architecture = architecture_in(real, expected);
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

static struct error *newest_kernel(const struct architecture *wanted, bool must_boot,
				   struct kernel *newest)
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

		struct kernel kernel = kernel_by_release(*release, wanted);
		const char *image = kernel_boot_file(&kernel);

		if (kernel.architecture == wanted && has_headers(&kernel) &&
		    (!must_boot || (image && access(image, R_OK) == 0)))
			*newest = kernel;
	}
	if (newest->release)
		return NULL;
	if (!must_boot)
		return error_advise(
			error_new("there are no headers of an %s kernel here", wanted->name),
			"name them with -r or --sysroot, or add --vm to have Debian's fetched");
	return error_advise(
		error_new("--vm found no kernel that has both a readable image and headers"),
		"install linux-image-cloud-%s and linux-headers-cloud-%s, or unpack them in a folder that SPILE_KERNEL_PATH names",
		wanted->debian_name, wanted->debian_name);
}

static struct error *find_kernel(const struct options *options, const struct architecture *wanted,
				 const char *running, struct kernel *kernel)
{
	if (options->release && strchr(options->release, '/'))
		return kernel_by_folder(options->release, wanted, kernel);
	if (!options->release && (options->vm || wanted != architecture_of_host()))
		return newest_kernel(wanted, options->vm, kernel);
	*kernel = kernel_by_release(options->release ?: arena_strdup(running), wanted);
	return NULL;
}

static struct error *find_or_fetch(const struct options *options, const struct architecture *wanted,
				   const char *running, struct kernel *kernel)
{
	struct error *error = find_kernel(options, wanted, running, kernel);

	if (!options->vm || wanted == architecture_of_host() || (!error && has_headers(kernel)) ||
	    strchr(options->release ?: "", '/'))
		return error;
	error_free(error);
	return foreign_kernel_fetch(wanted, options->release)
		       ?: find_kernel(options, wanted, running, kernel);
}

struct error *kernel_select(struct session *session)
{
	const struct options *options = &session->options;
	struct kernel *kernel = arena_new(struct kernel);
	struct utsname host;

	if (uname(&host) != 0)
		return error_from_errno("cannot tell which kernel is running");

	const char *name = options->architecture ?: host.machine;
	const struct architecture *wanted = architecture_named(name);

	if (!wanted)
		return error_advise(
			error_new("kernels for %s cannot be traced", name),
			"the architectures are x86_64 and arm64, whose kernels run i386 and arm programs too");

	struct error *error = options->sysroot ? sysroot_set(options->sysroot) : NULL;

	if (!error)
		error = find_or_fetch(options, wanted, host.release, kernel);
	if (error)
		return error;
	if (options->architecture && kernel->architecture != wanted)
		return error_advise(error_new("kernel %s is for %s, not for %s", kernel->release,
					      kernel->architecture->name, wanted->name),
				    "name another kernel with -r, or leave out -a");
	kernel->is_running = !options->vm && !options->remotes.count &&
			     strcmp(kernel->release, host.release) == 0 &&
			     kernel->architecture == architecture_of_host();
	session->kernel = kernel;
	return options->last_pass >= PASS_COMPILE ? kernel_check_version(kernel) : NULL;
}

static const char *config_text(struct kernel *kernel)
{
	if (kernel->config.length > 0)
		return buffer_text(&kernel->config);

	const char *candidates[] = {
		arena_printf("%s/.config", kernel->build_dir),
		arena_printf("%s/boot/config-%s", kernel->root, kernel->release),
		arena_printf("%s/config", kernel->modules_dir),
	};

	/* So that every option follows a newline. */
	buffer_putc(&kernel->config, '\n');
	for (size_t i = 0; i < COUNT_OF(candidates) && kernel->config.length == 1; i++)
		error_free(file_read(candidates[i], &kernel->config));
	return buffer_text(&kernel->config);
}

static const char *find_option(struct kernel *kernel, const char *option)
{
	AUTO_FREE char *assignment = must_printf("\n%s=", option);
	const char *value = strstr(config_text(kernel), assignment);

	if (!value)
		return "";
	value += strlen(assignment);

	size_t length = strcspn(value, "\n");

	if (length >= 2 && value[0] == '"')
		return arena_strndup(value + 1, length - 2);
	return arena_strndup(value, length);
}

const char *kernel_config(struct kernel *kernel, const char *option)
{
	const char *value = name_table_get(&kernel->known_options, option);

	if (!value) {
		value = find_option(kernel, option);
		name_table_put(&kernel->known_options, arena_strdup(option), value);
	}
	return value;
}

void kernel_add_files_to_key(struct kernel *kernel, struct cache_key *key)
{
	const char *const texts[] = { kernel->release, kernel->architecture->name,
				      kernel->build_dir, kernel->root, config_text(kernel) };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		cache_key_add_text(key, texts[i]);
	cache_key_add_stamp(key, kernel_boot_file(kernel) ?: "");
	/* Pass 2 reads the headers too, if they are there. */
	cache_key_add_stamp(key, arena_printf("%s/Module.symvers", kernel->build_dir));
}

void kernel_add_to_key(struct kernel *kernel, struct cache_key *key)
{
	AUTO_BUFFER struct buffer boot = { 0 };

	kernel_add_files_to_key(kernel, key);
	/* Types and symbols may then come from /sys and /proc. */
	if (kernel->is_running)
		error_free(file_read("/proc/sys/kernel/random/boot_id", &boot));
	cache_key_add_text(key, buffer_text(&boot));
}
