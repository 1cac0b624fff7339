// SPDX-License-Identifier: GPL-2.0-or-later
/* It loads and installs nothing. It does compile the runtime, which then stays in the cache. */
#include "translator/driver/doctor.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/running_kernel.h"
#include "lib/util/text.h"
#include "translator/module/availability.h"
#include "translator/module/signing.h"
#include "translator/run/guest.h"
#include "translator/run/share.h"

#define USE_GUEST "stap --vm SCRIPT"

enum severity {
	FINE,
	LIMITING, /* most scripts run in spite of it */
	FATAL,
};

struct examination {
	bool is_fedora; /* or of its family; any other system is given Debian's commands */
	bool is_debian_12;
	bool compiles_runtime; /* that takes seconds, so it is done for one kernel only */
	bool has_fatal;	       /* in the current section */
};

static void read_distribution(struct examination *exam)
{
	AUTO_BUFFER struct buffer facts = { 0 };

	error_free(file_read("/etc/os-release", &facts));
	exam->is_fedora = strstr(buffer_text(&facts), "fedora");
	exam->is_debian_12 = strstr(buffer_text(&facts), "bookworm");
}

static const char *install(const struct examination *exam, const char *debian, const char *fedora)
{
	return arena_printf("sudo %s install %s", exam->is_fedora ? "dnf" : "apt-get",
			    exam->is_fedora ? fedora : debian);
}

/* `commands` has one on each line, and is not shown for what is fine. */
static void note(struct examination *exam, enum severity severity, const char *topic,
		 const char *finding, const char *commands)
{
	static const char *const labels[] = {
		[FINE] = "ok", [LIMITING] = "note", [FATAL] = "FAIL"
	};

	printf("  %-5s %-10s %s\n", labels[severity], topic, finding);
	for (const char *line = commands; severity != FINE && *line; line = next_line(line))
		printf("%19s$ %.*s\n", "", (int)strcspn(line, "\n"), line);
	exam->has_fatal |= severity == FATAL;
}

/* Frees `problem`, and is true if there was none. */
static bool check(struct examination *exam, const char *topic, struct error *problem,
		  const char *when_fine, const char *commands)
{
	bool is_fine = !problem;

	note(exam, is_fine ? FINE : FATAL, topic, is_fine ? when_fine : problem->message, commands);
	error_free(problem);
	return is_fine;
}

static bool examine_compiler(struct examination *exam, struct kernel *kernel)
{
	const char *version = kernel_config(kernel, "CONFIG_CC_VERSION_TEXT");
	/* gcc's text starts with the program's name, but clang's with its vendor's. */
	const char *compiler = *kernel_config(kernel, "CONFIG_CC_IS_CLANG") ? "clang"
			       : *version && !exam->is_fedora
				       ? arena_strndup(version, strcspn(version, " "))
				       : "gcc";
	const char *package = strstr(compiler, "gcc") ?: compiler;
	const char *const tools[][2] = { { compiler, package },
					 { "make", "make" },
					 { "ld", "binutils" } };
	AUTO_BUFFER struct buffer missing = { 0 }, packages = { 0 };

	for (size_t i = 0; i < COUNT_OF(tools); i++) {
		AUTO_FREE char *path = process_find_program(tools[i][0]);

		if (path)
			continue;
		buffer_printf(&missing, "%s%s", missing.length ? ", " : "", tools[i][0]);
		buffer_printf(&packages, "%s%s", packages.length ? " " : "", tools[i][1]);
	}
	return check(exam, "compiler",
		     missing.length ? error_new("not in PATH: %s", missing.bytes) : NULL,
		     arena_printf("%s, make and ld", compiler),
		     install(exam, buffer_text(&packages), buffer_text(&packages)));
}

static void examine_types(struct examination *exam, struct kernel *kernel)
{
	const char *image = kernel_boot_file(kernel), *release = kernel->release;

	if (kernel->is_running && access("/sys/kernel/btf/vmlinux", R_OK) == 0)
		note(exam, FINE, "BTF", "/sys/kernel/btf/vmlinux", "");
	else if (!image || access(image, R_OK) != 0)
		note(exam, LIMITING, "BTF",
		     "the kernel's image cannot be read, so its types are unknown",
		     image ? arena_printf("sudo chmod a+r %s", image)
			   : install(exam, arena_printf("linux-image-%s", release),
				     arena_printf("kernel-core-%s", release)));
	else if (*kernel_config(kernel, "CONFIG_DEBUG_INFO_BTF"))
		note(exam, FINE, "BTF", image, "");
	else
		note(exam, LIMITING, "BTF",
		     "the kernel has none, so its types need debug information",
		     install(exam, arena_printf("linux-image-%s-dbg", release),
			     arena_printf("--enablerepo='*debuginfo' kernel-debuginfo-%s",
					  release)));
}

static void examine_runtime(struct examination *exam, struct session *session)
{
	string_list findings = { 0 };
	struct error *problem = availability_list(session, &findings);

	exam->compiles_runtime = false;
	if (problem || findings.count == 0)
		check(exam, "runtime", problem, "all of it is available", "");
	vector_each(finding, &findings)
		note(exam, LIMITING, "runtime", *finding, "");
}

static void examine_building(struct examination *exam, struct session *session)
{
	struct kernel *kernel = session->kernel;
	struct error *too_old = kernel_check_version(kernel);

	if (too_old) {
		check(exam, "version", too_old, "", "");
		return;
	}

	bool can_build = check(exam, "headers", kernel_check_headers(kernel), kernel->build_dir,
			       install(exam, arena_printf("linux-headers-%s", kernel->release),
				       arena_printf("kernel-devel-%s", kernel->release)));

	can_build &= examine_compiler(exam, kernel);
	examine_types(exam, kernel);
	if (can_build && exam->compiles_runtime)
		examine_runtime(exam, session);
}

static void examine_lockdown(struct examination *exam, const struct options *options)
{
	struct error *problem = running_kernel_check_lockdown();
	struct signing_key key;

	if (problem || !running_kernel_needs_signature()) {
		check(exam, "lockdown", problem, "off, and modules need no signature",
		      exam->is_fedora
			      ? "sudo grubby --update-kernel=ALL --args=lockdown=integrity && sudo reboot"
			      : "sudo sed -i s/lockdown=confidentiality/lockdown=integrity/ /etc/default/grub\n"
				"sudo update-grub && sudo reboot");
		return;
	}
	problem = signing_key_find(options->signing_key ?: "", &key);
	if (!problem)
		note(exam, LIMITING, "lockdown",
		     arena_printf("modules must be signed; %s serves once it is enrolled", key.key),
		     arena_printf("sudo mokutil --import %s && sudo reboot\n"
				  "sudo stap --sign-module%s%s SCRIPT",
				  key.certificate,
				  options->signing_key && *options->signing_key ? "=" : "",
				  options->signing_key ?: ""));
	else
		note(exam, FATAL, "lockdown", "modules must be signed, and no key can be read",
		     arena_printf(
			     "%s\nsudo mkdir -p /var/lib/dkms\n"
			     "sudo test -e " MACHINE_KEY
			     " || sudo openssl req -new -x509 -newkey rsa:2048 "
			     "-nodes -days 36500 -subj /CN=modules/ -outform DER -keyout " MACHINE_KEY
			     " -out " MACHINE_CERTIFICATE "\n"
			     "sudo mokutil --import " MACHINE_CERTIFICATE " && sudo reboot\n"
			     "sudo stap --sign-module SCRIPT",
			     install(exam, "mokutil openssl", "mokutil openssl")));
	error_free(problem);
}

static void examine_this_machine(struct examination *exam, const struct session *session)
{
	struct session running = { .options.make_variables = session->options.make_variables };
	struct utsname host = { 0 };

	uname(&host);
	printf("This machine, with kernel %s:\n", host.release);

	bool loads =
		check(exam, "modules", running_kernel_check_modules(), "can be loaded", USE_GUEST);

	check(exam, "privilege", running_kernel_check_privilege(), "this user may load modules",
	      geteuid() ? "sudo stap SCRIPT" : USE_GUEST);
	examine_lockdown(exam, &session->options);
	if (!session->options.vm)
		running.options.release = session->options.release;
	/* Headers are of no use to a kernel that loads nothing. */
	if (!loads && !running.options.release)
		return;

	struct error *problem = kernel_select(&running);

	if (problem)
		check(exam, "headers", problem, "", "ls -d /lib/modules/*/build");
	else
		examine_building(exam, &running);
}

static void examine_guest(struct examination *exam, const struct session *session)
{
	struct session guest = { .options = { .vm = true,
					      .release = session->options.release,
					      .make_variables = session->options.make_variables } };
	const struct architecture *host = architecture_of_host() ?: architectures[0];
	struct error *problem = kernel_select(&guest);
	const char *image = problem ? NULL : kernel_boot_file(guest.kernel);

	puts("A guest, for --vm:");
	if (!problem && (!image || access(image, R_OK) != 0))
		problem = error_new("kernel %s has no readable image", guest.kernel->release);
	if (check(exam, "kernel", problem, problem ? "" : guest.kernel->release,
		  install(exam,
			  arena_printf("linux-image-cloud-%s linux-headers-cloud-%s",
				       host->debian_name, host->debian_name),
			  "kernel-core kernel-devel")))
		examine_building(exam, &guest);
	check(exam, "QEMU", guest_check_emulator(host), host->qemu.program,
	      install(exam, host->qemu.package, host->qemu.package));
	if (!check(exam, "virtiofsd", share_check_daemon(), "installed",
		   install(exam, exam->is_debian_12 ? "qemu-system-common" : "virtiofsd",
			   "virtiofsd")))
		return;
	problem = share_check_user();
	check(exam, "privilege", problem, "this user may start guests",
	      problem ? problem->remedy : "");
}

int doctor_examine(struct session *session)
{
	struct examination here = { .compiles_runtime = !session->options.vm };

	read_distribution(&here);
	examine_this_machine(&here, session);

	struct examination guest = here;

	guest.has_fatal = false;
	guest.compiles_runtime |= session->options.vm;
	examine_guest(&guest, session);
	if (here.has_fatal)
		puts(guest.has_fatal ? "No script can run yet."
				     : "Scripts can run only with --vm.");
	else
		puts(guest.has_fatal ? "Scripts can run here, but not with --vm."
				     : "Scripts can run here and with --vm.");
	return (session->options.vm ? guest.has_fatal : here.has_fatal) ? EXIT_FAILURE
									: EXIT_SUCCESS;
}
