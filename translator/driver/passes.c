// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the passes, times them for -v, and shows the last one's result. */
#include "translator/driver/passes.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/driver/examples.h"
#include "translator/kernel/kernel.h"
#include "translator/embed/embed.h"
#include "translator/emit/emit.h"
#include "translator/run/run.h"
#include "translator/syntax/library.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/print.h"
#include "translator/driver/translation_cache.h"

/* Room for passes that recurse over the deepest tree. Linux leaves 128 MB free below the stack. */
#define TRANSLATION_STACK ((rlim_t)100 << 20)

/* What -v says of pass 2. It is kept with the module, so that a cached translation has it too. */
#define SUMMARY_KEY "summary="

struct translation {
	struct session *session;
	script_list scripts;
	struct cache_key key;
	struct program *program; /* NULL if the translation came from the cache */
	struct module_source module;
	const char *module_path;
	const char *summary;			 /* of the latest pass, for -v */
	struct rlimit user_limits[RLIM_NLIMITS]; /* as stap found them */
	int status;
};

static bool is_last(const struct translation *translation, enum pass pass)
{
	return translation->session->options.last_pass == pass;
}

static bool show(const struct buffer *text)
{
	return write_all(STDOUT_FILENO, buffer_text(text), text->length) ||
	       !error_report(error_from_errno("cannot write the output"));
}

static bool add_script(struct translation *translation, struct source *source)
{
	source->is_trusted = translation->session->options.guru;

	struct script *script = parse_source(translation->session, source);

	if (script)
		vector_push(&translation->scripts, script);
	return script;
}

static bool add_script_text(struct translation *translation, const char *text)
{
	return add_script(translation, source_new("<input>", text, strlen(text)));
}

static bool add_main_script(struct translation *translation)
{
	const struct options *options = &translation->session->options;
	struct source *source;

	if (options->listed_point)
		return add_script_text(translation,
				       arena_printf("probe %s {}", options->listed_point));
	if (options->script_text)
		return add_script_text(translation, options->script_text);
	if (!options->script_file)
		return true;
	return !error_report(source_read(options->script_file, &source)) &&
	       add_script(translation, source);
}

static bool defines_something(const script_list *scripts)
{
	vector_each(each, scripts) {
		const struct script *script = *each;

		if (script->probes.count || script->aliases.count || script->functions.count ||
		    script->globals.count || script->embedded.count)
			return true;
	}
	diagnostic_report(diagnostic_hint(
		diagnostic_new(PARSE_ERROR, "empty-script", (struct span){ 0 }, "'%s' is empty",
			       scripts->items[0]->source->name),
		"a script needs a probe, such as: probe begin { println(\"hello\") }"));
	return false;
}

static bool parse(struct translation *translation)
{
	struct session *session = translation->session;
	AUTO_BUFFER struct buffer text = { 0 };

	if (error_report(kernel_select(session)) || !library_open(session))
		return false;

	bool is_parsed = add_main_script(translation);

	vector_each(extra, &session->options.extra_scripts)
		is_parsed &= add_script_text(translation, *extra);
	if (!is_parsed || (!session->options.listing && !defines_something(&translation->scripts)))
		return false;
	/* This is early so that a guest boots while the module is built. */
	if (is_last(translation, PASS_RUN) && session->options.vm &&
	    error_report(run_check_target(session)))
		return false;
	translation->summary = arena_printf("parsed user script and %zu library scripts",
					    library_file_count(session));
	if (!is_last(translation, PASS_PARSE))
		return true;
	buffer_puts(&text, "# parse tree dump\n");
	vector_each(script, &translation->scripts) {
		buffer_printf(&text, "# file %s\n", (*script)->source->name);
		print_script(&text, *script);
	}
	return show(&text);
}

static const char *cached_summary(const struct module_source *module)
{
	vector_each(entry, &module->info)
		if (starts_with(*entry, SUMMARY_KEY))
			return *entry + strlen(SUMMARY_KEY);
	return "analyzed script";
}

static bool analyze(struct translation *translation)
{
	struct session *session = translation->session;
	AUTO_BUFFER struct buffer text = { 0 };

	if (session->options.listing) {
		translation->status = print_listing(session, &translation->scripts);
		translation->summary = "listed";
		return true;
	}
	translation->key = translation_key(session, &translation->scripts);
	if (session->options.last_pass >= PASS_COMPILE &&
	    translation_load(&translation->key, &translation->module)) {
		translation->summary = cached_summary(&translation->module);
		return true;
	}
	translation->program = elaborate(session, &translation->scripts);
	if (!translation->program)
		return false;
	translation->summary =
		arena_printf("analyzed script: %s", program_summary(translation->program));
	if (is_last(translation, PASS_ELABORATE))
		program_print(translation->program, &text);
	return show(&text);
}

static void emit(struct translation *translation)
{
	const struct session *session = translation->session;

	emit_module(translation->program, &translation->module);
	vector_push(&translation->module.info,
		    arena_printf(SUMMARY_KEY "%s", translation->summary));
	/* A warning is to be given each time. */
	if (session->options.last_pass >= PASS_COMPILE && !session->reads_other_files &&
	    !diagnostic_warning_count() && !diagnostic_error_count())
		translation_store(&translation->key, &translation->module);
}

static bool translate(struct translation *translation)
{
	const struct program *program = translation->program;

	if (program)
		emit(translation);
	translation->summary = program ? "translated to C" : "using cached translation";
	if (!embed_objects(translation->session,
			   program ? program_objects(program) : &(string_list){ 0 },
			   &translation->module))
		return false;
	return !is_last(translation, PASS_TRANSLATE) || show(&translation->module.code);
}

/* A module without -m goes to the cache, or to the current folder if there is no cache. */
static const char *lasting_path(const struct translation *translation)
{
	const char *name = basename(translation->module_path);

	if (translation->session->options.module_name || !cache_folder())
		return name;

	const char *folder = arena_printf("%s/modules", cache_folder());

	mkdir(folder, S_IRWXU);
	return access(folder, W_OK) ? name : arena_printf("%s/%s", folder, name);
}

static struct error *keep_module(const struct translation *translation)
{
	AUTO_BUFFER struct buffer image = { 0 };
	const char *path = lasting_path(translation);
	struct error *error = file_read(translation->module_path, &image)
				      ?: file_replace(path, image.bytes, image.length);

	if (!error && is_last(translation, PASS_COMPILE))
		puts(path);
	return error;
}

static bool compile(struct translation *translation)
{
	struct session *session = translation->session;

	if (is_last(translation, PASS_RUN) && !session->options.vm &&
	    error_report(run_check_target(session)))
		return false;
	if (!session_work_dir(session) ||
	    error_report(module_build(session, &translation->module, &translation->module_path)))
		return false;
	translation->summary =
		arena_printf("compiled C into \"%s\"", basename(translation->module_path));
	if (session->module_copies.count ||
	    (is_last(translation, PASS_RUN) && !session->options.module_name))
		return true;
	return !error_report(keep_module(translation));
}

static bool run(struct translation *translation)
{
	session_log(translation->session, PASS_RUN, 1, "Pass 5: starting run.");
	translation->status = run_module(translation->session, translation->module_path);
	translation->summary = "run completed";
	return true;
}

static const struct {
	bool (*run)(struct translation *translation);
	const char *activity;
} passes[] = {
	[PASS_PARSE] = { parse, "parse" },
	[PASS_ELABORATE] = { analyze, "analysis" },
	[PASS_TRANSLATE] = { translate, "translation" },
	[PASS_COMPILE] = { compile, "compilation" },
	[PASS_RUN] = { run, "run" },
};

struct milliseconds {
	long user, system, real;
};

static long in_milliseconds(struct timeval time)
{
	return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static struct milliseconds read_clocks(void)
{
	struct rusage own;
	struct rusage children;
	struct timespec now;

	getrusage(RUSAGE_SELF, &own);
	getrusage(RUSAGE_CHILDREN, &children);
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (struct milliseconds){
		.user = in_milliseconds(own.ru_utime) + in_milliseconds(children.ru_utime),
		.system = in_milliseconds(own.ru_stime) + in_milliseconds(children.ru_stime),
		.real = now.tv_sec * 1000 + now.tv_nsec / 1000000,
	};
}

/*
 * --rlimit-* apply from pass 2, after a guest has been started, to pass 4. The -c command gets the
 * limits that the user had.
 */
static void set_limits(const struct translation *translation, enum pass pass)
{
	for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
		const char *given = translation->session->options.resource_limits[resource];
		struct rlimit limit = translation->user_limits[resource];

		if (resource == RLIMIT_STACK && pass < PASS_COMPILE)
			limit.rlim_cur = MAX(limit.rlim_cur, TRANSLATION_STACK);
		else if (given && pass > PASS_PARSE && pass < PASS_RUN)
			limit.rlim_cur = strtoull(given, NULL, 10);
		else if (!given && resource != RLIMIT_STACK)
			continue;
		limit.rlim_cur = MIN(limit.rlim_cur, limit.rlim_max);
		setrlimit(resource, &limit);
	}
}

/* As SystemTap reports it after each of the first three passes. */
static const char *memory_use(void)
{
	long pages[6] = { 0 }, kilobytes = sysconf(_SC_PAGESIZE) / 1024;
	AUTO_BUFFER struct buffer statm = { 0 };

	error_free(file_read("/proc/self/statm", &statm));
	char *next = statm.bytes;

	for (size_t i = 0; next && i < COUNT_OF(pages); i++)
		pages[i] = strtol(next, &next, 10);
	return arena_printf(" using %ldvirt/%ldres/%ldshr/%lddata kb,", pages[0] * kilobytes,
			    pages[1] * kilobytes, pages[2] * kilobytes, pages[5] * kilobytes);
}

static bool run_pass(struct translation *translation, enum pass pass)
{
	struct milliseconds start = read_clocks();

	set_limits(translation, pass);
	if (!passes[pass].run(translation) || diagnostic_error_count()) {
		fprintf(stderr, "Pass %d: %s failed.\n", pass, passes[pass].activity);
		if (translation->session->options.is_example && pass <= PASS_ELABORATE)
			example_print_usage(translation->session->options.script_file, stderr);
		return false;
	}

	if (!translation->session->options.verbosity[pass])
		return true;

	struct milliseconds end = read_clocks();

	fprintf(stderr, "Pass %d: %s%s in %ldusr/%ldsys/%ldreal ms.\n", pass, translation->summary,
		pass < PASS_COMPILE ? memory_use() : "", end.user - start.user,
		end.system - start.system, end.real - start.real);
	return true;
}

int run_passes(struct session *session)
{
	const struct options *options = &session->options;
	struct translation translation = { .session = session };

	diagnostic_configure(options->no_warnings, options->warnings_fatal);
	if (options->disable_cache)
		cache_disable();
	for (int resource = 0; resource < RLIM_NLIMITS; resource++)
		getrlimit(resource, &translation.user_limits[resource]);
	for (enum pass pass = PASS_PARSE; pass <= options->last_pass && !translation.status; pass++)
		if (!run_pass(&translation, pass))
			translation.status = EXIT_FAILURE;
	if (options->keep_work_dir && session->work_dir)
		fprintf(stderr, "Keeping temporary directory \"%s\"\n", session->work_dir);
	buffer_free(&translation.module.code);
	vector_each(section, &translation.module.sections)
		buffer_free(&section->contents);
	return translation.status;
}
