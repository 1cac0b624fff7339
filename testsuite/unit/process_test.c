// SPDX-License-Identifier: GPL-2.0-or-later
/* Starting other programs. */
#include "lib/util/process.h"

#include <errno.h>
#include <signal.h>

#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

TEST(arguments_stay_text)
{
	AUTO_BUFFER struct buffer output = { 0 };
	struct command command = { .arguments = WORDS("printf", "[%s]", "a b", "$HOME;`x`") };

	CHECK(!process_run(&command, &output));
	CHECK_TEXT(buffer_text(&output), "[a b][$HOME;`x`]");
}

TEST(environment_and_folder)
{
	AUTO_BUFFER struct buffer output = { 0 };
	struct command command = {
		.arguments = WORDS("sh", "-c", "echo $ADDED ${REMOVED-gone} $PWD"),
		.environment = WORDS("ADDED=1", "REMOVED"),
		.folder = "/",
	};

	setenv("REMOVED", "here", 1);
	CHECK(!process_run(&command, &output));
	CHECK_TEXT(buffer_text(&output), "1 gone /\n");
}

TEST(failure_quotes_the_output)
{
	struct command command = { .arguments = WORDS("sh", "-c", "echo why >&2; exit 3") };
	struct error *error = process_run(&command, NULL);

	if (CHECK(error))
		CHECK_TEXT(error->message, "'sh' failed with status 3:\nwhy");
	error_free(error);
}

TEST(missing_program)
{
	struct command command = { .arguments = WORDS("spile-no-such-program") };
	struct error *error = process_run(&command, NULL);
	AUTO_FREE char *missing = process_find_program(command.arguments[0]);
	AUTO_FREE char *shell = process_find_program("sh");

	if (CHECK(error))
		CHECK_EQUAL(error->code, ENOENT);
	error_free(error);
	CHECK(!missing);
	CHECK(shell);
}

TEST(killed_process_has_a_shell_status)
{
	struct command command = { .arguments = WORDS("sleep", "1000"), .is_detached = true };
	struct process process = { 0 };

	CHECK(!process_start(&process, &command));
	CHECK_EQUAL(getsid(process.pid), process.pid);
	process_kill(&process, NULL);
	CHECK_EQUAL(process.status, 128 + SIGKILL);
}
