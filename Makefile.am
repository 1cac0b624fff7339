# One make run builds everything; each folder lists its own files in local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir) -I$(top_srcdir)/runtime/include \
	-include $(top_srcdir)/lib/util/libc_compat.h \
	$(ELFUTILS_CFLAGS) $(LIBBPF_CFLAGS) $(COMPRESSION_CFLAGS) $(XXHASH_CFLAGS) $(CAPSTONE_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(FALSE_WARNINGS) $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
SYSTEM_LIBS = $(ELFUTILS_LIBS) $(LIBBPF_LIBS) $(COMPRESSION_LIBS) $(XXHASH_LIBS) \
	$(CAPSTONE_LIBS) -liberty -lpthread

bin_PROGRAMS = stap
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = libspile.a libtranslator.a libstaprun.a
libspile_a_SOURCES =
libtranslator_a_SOURCES =
libstaprun_a_SOURCES =
stap_SOURCES = translator/driver/main.c
stap_LDADD = libtranslator.a libspile.a $(SYSTEM_LIBS)
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = dev

# Shell words for the files that stap reads when it runs, relative to the top of the sources.
# For a guest of another architecture it builds spile-init and spile-core from theirs.
DATA_FILES = $$(cd $(srcdir) && find examples tapset formats runtime \
	lib/util loader/agent translator/kernel/unpack-debian.sh translator/run/init \
	-type f ! -name '*~' ! -name '*.o' ! -name '*.mk' ! -name '.*' ! -path '*/.deps/*')

# By this link the programs of a build tree find the tapset and the runtime; see lib/util/paths.c.
BUILT_SOURCES += spile-source
DISTCLEANFILES = spile-source
spile-source:
	$(AM_V_GEN)rm -f $@ && $(LN_S) '$(srcdir)' $@

# Shell words for the commands' names, given --program-prefix and its kin.
STAP_NAME = $$(echo stap | sed '$(transform)')
STAPRUN_NAME = $$(echo staprun | sed '$(transform)')

BUILT_SOURCES += installation.h
CLEANFILES += installation.h
installation.h: Makefile
	$(AM_V_GEN)printf '#define INSTALLED_%s "%s"\n' BINDIR '$(bindir)' DATADIR '$(pkgdatadir)' \
		LIBEXECDIR '$(pkglibexecdir)' STAPRUN "$(STAPRUN_NAME)" >$@

install-data-local: install-packaging
	rm -rf '$(DESTDIR)$(pkgdatadir)/tapset' '$(DESTDIR)$(pkgdatadir)/runtime' \
		'$(DESTDIR)$(pkgdatadir)/examples' '$(DESTDIR)$(pkgdatadir)/lib' \
		'$(DESTDIR)$(pkgdatadir)/translator' '$(DESTDIR)$(pkgdatadir)/formats' \
		'$(DESTDIR)$(pkgdatadir)/loader'
	@for file in $(DATA_FILES); do \
		$(INSTALL_DATA) -D "$(srcdir)/$$file" '$(DESTDIR)$(pkgdatadir)'/"$$file" || exit; \
	done
# The manual has shown the script under this name, and commands copied from there must work.
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)/translator/build'
	$(LN_S) ../kernel/unpack-debian.sh '$(DESTDIR)$(pkgdatadir)/translator/build'

# These folders are found by scanning, so no local.mk lists their files.
dist-hook:
	@for file in $(DATA_FILES) $$(cd $(srcdir) && find docs scripts testsuite -type f \
			! -path 'testsuite/programs/*' ! -path 'testsuite/results/*' \
			! -path 'testsuite/sanitized/*' ! -name '*_test' ! -name '*.o' ! -path '*/.*' \
			&& find lib loader translator -name '*.h'); do \
		test -e "$(distdir)/$$file" || { $(MKDIR_P) "$(distdir)/$${file%/*}" && \
			cp -p "$(srcdir)/$$file" "$(distdir)/$$file"; } || exit; \
	done

# The whole suite is CI's job. The rule is named by a variable, or Automake would drop its own.
DISTCHECK_RULE = distcheck
$(DISTCHECK_RULE): export RUNFLAGS ?= -q

uninstall-local: uninstall-packaging
	rm -rf '$(DESTDIR)$(pkgdatadir)/tapset' '$(DESTDIR)$(pkgdatadir)/runtime' \
		'$(DESTDIR)$(pkgdatadir)/examples' '$(DESTDIR)$(pkgdatadir)/lib' \
		'$(DESTDIR)$(pkgdatadir)/translator' '$(DESTDIR)$(pkgdatadir)/formats' \
		'$(DESTDIR)$(pkgdatadir)/loader'

include formats/local.mk
include lib/util/local.mk
include lib/disasm/local.mk
include lib/object/local.mk
include lib/profile/local.mk
include translator/local.mk
include translator/syntax/local.mk
include translator/semantics/local.mk
include translator/probes/local.mk
include translator/debuginfo/local.mk
include translator/variables/local.mk
include translator/regex/local.mk
include translator/emit/local.mk
include translator/embed/local.mk
include translator/kernel/local.mk
include translator/module/local.mk
include translator/run/local.mk
include loader/local.mk
include loader/flight/local.mk
include loader/stacks/local.mk
include packaging/local.mk
include testsuite/local.mk
include testsuite/bench/local.mk
