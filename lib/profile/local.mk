libspile_a_SOURCES += \
	lib/profile/files.c lib/profile/files.h \
	lib/profile/flame_graph.c lib/profile/folded.c lib/profile/pprof.c \
	lib/profile/profile.c lib/profile/profile.h lib/profile/runs.c lib/profile/saved.c \
	lib/profile/series.c lib/profile/series.h lib/profile/views.c

# The assembler includes it, which the compiler's dependency files do not record.
EXTRA_DIST += lib/profile/flame_graph.js
FLAME_GRAPH_OBJECT = lib/profile/flame_graph.$(OBJEXT)
$(FLAME_GRAPH_OBJECT): lib/profile/flame_graph.js
