# What is installed besides the programs and their data.

dist_man_MANS = docs/stap.1 docs/staprun.8
EXTRA_DIST += packaging/completion.bash packaging/spile-service.in packaging/spile@.service.in \
	debian/changelog debian/control debian/copyright debian/not-installed debian/rules \
	debian/source/format debian/source/options debian/spile-runtime.install debian/spile.install \
	debian/spile.lintian-overrides

completiondir = $(datadir)/bash-completion/completions
systemdunitdir = $(prefix)/lib/systemd/system

# Helpers are in a folder of Spile's own, so --program-prefix leaves their names alone.
HELPER_RULES = install-pkglibexecPROGRAMS uninstall-pkglibexecPROGRAMS
$(HELPER_RULES): transform = s,x,x,

# The folders are known for certain only when installing.
FILL_IN = sed -e 's|[@]bindir@|$(bindir)|g; s|[@]sysconfdir@|$(sysconfdir)|g' \
	-e 's|[@]pkglibexecdir@|$(pkglibexecdir)|g' \
	-e "s|[@]stap@|$(STAP_NAME)|g; s|[@]staprun@|$(STAPRUN_NAME)|g"

.PHONY: install-packaging uninstall-packaging check-packages
install-packaging:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)' '$(DESTDIR)$(systemdunitdir)' \
		'$(DESTDIR)$(pkglibexecdir)' '$(DESTDIR)$(docdir)'
	for name in "$(STAP_NAME)" "$(STAPRUN_NAME)"; do \
		{ cat '$(srcdir)/packaging/completion.bash' && \
			echo "complete -o default -F _spile_complete $$name"; } | \
			$(INSTALL_DATA) /dev/stdin '$(DESTDIR)$(completiondir)'/"$$name" || exit; \
	done
	$(FILL_IN) '$(srcdir)/packaging/spile-service.in' | \
		$(INSTALL_SCRIPT) /dev/stdin '$(DESTDIR)$(pkglibexecdir)/spile-service'
	$(FILL_IN) '$(srcdir)/packaging/spile@.service.in' | \
		$(INSTALL_DATA) /dev/stdin '$(DESTDIR)$(systemdunitdir)/spile@.service'
	$(INSTALL_DATA) $(MANUAL:%='$(srcdir)/docs/%') '$(DESTDIR)$(docdir)'

MANUAL = $(notdir $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.svg))

uninstall-packaging:
	rm -f '$(DESTDIR)$(completiondir)'/"$(STAP_NAME)" \
		'$(DESTDIR)$(completiondir)'/"$(STAPRUN_NAME)" \
		'$(DESTDIR)$(pkglibexecdir)/spile-service' '$(DESTDIR)$(systemdunitdir)/spile@.service' \
		$(MANUAL:%='$(DESTDIR)$(docdir)/%')

check-packages: all
	'$(srcdir)/scripts/check-packages' .
