// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * QEMU and its daemons are given everything as descriptors, so a guest leaves no file behind, and
 * they die with this process however it ends.
 */
#include "translator/run/guest.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/run/init/job.h"
#include "translator/run/initramfs.h"
#include "translator/run/share.h"

#define DEFAULT_MEMORY_MB 2048
#define DEFAULT_CPUS_MIN 2
#define DEFAULT_CPUS_MAX 4
#define CONSOLE_LINES 60

/*
 * An oops ends the guest. virtiofsd fills pages behind QEMU's back, so only zeroing them first
 * makes it forget the code that they held. The rest skips work that only slows an emulated boot.
 */
#define KERNEL_ARGUMENTS                                                                           \
	"loglevel=5 panic=-1 oops=panic init_on_alloc=1 mitigations=off cryptomgr.notests audit=0"

enum channel {
	CHANNEL_STREAM,
	CHANNEL_INITRAMFS,
	CHANNEL_ROOT,
	CHANNEL_WORK,
	CHANNELS,
};

static long setting(const char *name, long fallback)
{
	const char *text = getenv(name);
	long value = text ? strtol(text, NULL, 10) : 0;

	return value > 0 ? value : fallback;
}

/* /dev/kvm may be there although the processor cannot use it. */
static bool can_use_kvm(const struct architecture *architecture)
{
	AUTO_BUFFER struct buffer cpus = { 0 };
	const char *const *flags = architecture->qemu.kvm_flags;

	if (architecture != architecture_of_host())
		return false;
	error_free(file_read("/proc/cpuinfo", &cpus));
	return (!flags[0] || strstr(buffer_text(&cpus), flags[0]) ||
		strstr(buffer_text(&cpus), flags[1])) &&
	       access("/dev/kvm", R_OK | W_OK) == 0;
}

static void add_option(string_list *words, const char *option, const char *value)
{
	vector_push(words, option);
	vector_push(words, value);
}

static void add_processor(string_list *words, const struct guest_job *job)
{
	const struct architecture *architecture = job->kernel->architecture;
	long cpus = get_nprocs();
	const char *wish = getenv("SPILE_VM_ACCEL") ?: "";
	bool is_emulated =
		job->counts_instructions || starts_with(wish, "tcg") || !can_use_kvm(architecture);
	/*
	 * With a thread for each CPU, QEMU 7.2 now and then runs a stale copy of code that another
	 * CPU is patching, which crashes a kernel that is arming a probe.
	 */
	bool is_parallel = !job->counts_instructions && strcmp(wish, "tcg-parallel") == 0;
	const char *emulation = is_parallel ? "tcg,thread=multi" : "tcg,thread=single";

	if (cpus < DEFAULT_CPUS_MIN || cpus > DEFAULT_CPUS_MAX)
		cpus = cpus < DEFAULT_CPUS_MIN ? DEFAULT_CPUS_MIN : DEFAULT_CPUS_MAX;
	add_option(words, "-accel", is_emulated ? emulation : "kvm");
	add_option(words, "-cpu", is_emulated ? architecture->qemu.emulated_cpu : "host");
	if (job->counts_instructions)
		add_option(words, "-icount", "shift=0,sleep=off");
	else
		add_option(words, "-smp", arena_printf("%ld", setting("SPILE_VM_CPUS", cpus)));
}

static const char *clock_arguments(const struct guest_job *job)
{
	const struct architecture *architecture = job->kernel->architecture;

	if (job->counts_instructions || architecture != architecture_of_host() ||
	    !architecture->qemu.clock_arguments)
		return "";
	return architecture->qemu.clock_arguments(
		strtol(kernel_config(job->kernel, "CONFIG_HZ"), NULL, 10));
}

static void add_share(string_list *words, const char *tag, int fd)
{
	add_option(words, "-chardev", arena_printf("socket,id=%s,fd=%d", tag, fd));
	add_option(words, "-device", arena_printf("vhost-user-fs-pci,chardev=%s,tag=%s", tag, tag));
}

static string_list emulator_command(const struct guest_job *job, const char *image, const int *fds)
{
	const struct architecture *architecture = job->kernel->architecture;
	long megabytes = setting("SPILE_VM_MEMORY_MB", DEFAULT_MEMORY_MB);
	string_list words = { 0 };

	vector_push(&words, architecture->qemu.program);
	vector_push(&words, "-nodefaults");
	vector_push(&words, "-no-user-config");
	vector_push(&words, "-no-reboot");
	add_option(&words, "-display", "none");
	add_option(&words, "-serial", "stdio");
	add_processor(&words, job);
	add_option(&words, "-m", arena_printf("%ldM", megabytes));
	add_option(&words, "-object",
		   arena_printf("memory-backend-memfd,id=memory,size=%ldM,share=on", megabytes));
	add_option(&words, "-machine",
		   arena_printf("%smemory-backend=memory", architecture->qemu.machine));
	add_share(&words, JOB_ROOT_TAG, fds[CHANNEL_ROOT]);
	add_share(&words, JOB_WORK_TAG, fds[CHANNEL_WORK]);
	add_option(&words, "-chardev", arena_printf("socket,id=stream,fd=%d", fds[CHANNEL_STREAM]));
	add_option(&words, "-device", "virtio-serial-pci,max_ports=2");
	add_option(&words, "-device", "virtserialport,chardev=stream");
	add_option(&words, "-kernel", image);
	add_option(&words, "-initrd", arena_printf("/proc/self/fd/%d", fds[CHANNEL_INITRAMFS]));
	add_option(&words, "-append",
		   arena_printf("%s " KERNEL_ARGUMENTS "%s %s", architecture->qemu.kernel_arguments,
				clock_arguments(job), getenv("SPILE_VM_KERNEL_ARGUMENTS") ?: ""));
	vector_push(&words, NULL);
	return words;
}

/* With PVH, QEMU boots the decompressed image, which saves an emulated decompression. */
static struct error *find_image(struct kernel *kernel, const char **image)
{
	*image = kernel_boot_file(kernel);
	if (*image && access(*image, R_OK) == 0 && !*kernel_config(kernel, "CONFIG_PVH"))
		return NULL;
	return kernel_image(kernel, image);
}

/* Starting in "/" must not hand the guest the whole machine, nor in /proc its kernel. */
static bool can_be_shared(const char *folder)
{
	const char *inside = arena_printf("%s/", folder);

	return strcmp(folder, "/") != 0 && !starts_with(inside, "/proc/") &&
	       !starts_with(inside, "/sys/") &&
	       (!starts_with(inside, "/dev/") || starts_with(inside, "/dev/shm/"));
}

static struct error *open_channels(struct guest *guest, const struct guest_job *job, int *fds)
{
	AUTO_FREE char *folder = getcwd(NULL, 0);
	int pair[2];

	if (!folder)
		return error_advise(
			error_from_errno("cannot share the current folder with the guest"),
			"change to a folder that exists");
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
		return error_from_errno("cannot make a socket");
	guest->stream = pair[0];
	fds[CHANNEL_STREAM] = pair[1];

	const char *shared = can_be_shared(folder) ? folder : "/";
	enum share_kind work_kind = shared == folder ? SHARE_WRITABLE : SHARE_READ_ONLY;
	struct error *error = initramfs_make(job, shared, &fds[CHANNEL_INITRAMFS]);

	if (!error)
		error = share_start(&guest->root_daemon, "/", SHARE_READ_ONLY, &fds[CHANNEL_ROOT]);
	if (!error)
		error = share_start(&guest->work_daemon, shared, work_kind, &fds[CHANNEL_WORK]);
	return error;
}

struct error *guest_check_emulator(const struct architecture *architecture)
{
	AUTO_FREE char *emulator = process_find_program(architecture->qemu.program);

	if (emulator)
		return NULL;
	return error_advise(
		error_new("--vm needs %s, which is not in PATH", architecture->qemu.program),
		"install %s", architecture->qemu.package);
}

struct error *guest_start(struct guest *guest, const struct guest_job *job)
{
	int fds[CHANNELS] = { -1, -1, -1, -1 };
	const char *image = NULL;

	*guest = (struct guest){ .stream = -1 };

	struct error *error = guest_check_emulator(job->kernel->architecture) ?: share_check_daemon() ?: share_check_user();

	if (!error)
		error = find_image(job->kernel, &image);
	if (!error)
		error = open_channels(guest, job, fds);
	if (!error) {
		struct command command = {
			.arguments = emulator_command(job, image, fds).items,
			.passed_fds = fds,
			.passed_fd_count = CHANNELS,
			.is_detached = true,
		};

		error = process_start(&guest->emulator, &command);
	}
	for (size_t i = 0; i < CHANNELS; i++)
		cleanup_close(&fds[i]);
	if (error)
		error_free(guest_stop(guest));
	return error;
}

/* The emulator's end of the stream closes only when it exits. */
static bool has_died(const struct guest *guest)
{
	struct pollfd stream = { .fd = guest->stream, .events = POLLRDHUP };

	return guest->emulator.pid != 0 && poll(&stream, 1, 0) > 0;
}

/* A crash names its cause first, and may go on for pages. Anything else ends with it. */
static const char *telling_lines(const char *console)
{
	static const char *const signs[] = {
		"kernel BUG at",    "BUG: ",	       "Oops", "Kernel panic",
		"protection fault", "Unable to handle"
	};
	size_t count = 0;

	for (const char *line = console; *line; line = next_line(line), count++)
		for (size_t i = 0; i < COUNT_OF(signs); i++)
			if (memmem(line, strcspn(line, "\n"), signs[i], strlen(signs[i])))
				return line;
	for (; count > CONSOLE_LINES; count--)
		console = next_line(console);
	return console;
}

static const char *advice_on(const char *console)
{
	if (strstr(console, "Out of memory"))
		return "give the guest more memory with SPILE_VM_MEMORY_MB";
	return "this machine is unharmed; if the script has no embedded C, please report the messages";
}

struct error *guest_stop(struct guest *guest)
{
	AUTO_BUFFER struct buffer output = { 0 };
	AUTO_BUFFER struct buffer quotation = { 0 };
	bool is_dead = has_died(guest);

	process_kill(&guest->emulator, &output);
	process_kill(&guest->root_daemon, &output);
	process_kill(&guest->work_daemon, &output);
	cleanup_close(&guest->stream);
	if (!is_dead)
		return NULL;
	quote_lines(&quotation, telling_lines(buffer_text(&output)), CONSOLE_LINES);
	return error_advise(error_new("the guest stopped before its work was done%s%s",
				      quotation.length > 0 ? "; it said:" : "",
				      buffer_text(&quotation)),
			    "%s", advice_on(buffer_text(&output)));
}
