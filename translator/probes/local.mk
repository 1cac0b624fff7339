libtranslator_a_SOURCES += \
	translator/probes/code_map.c translator/probes/code_map.h \
	translator/probes/form.c translator/probes/form.h \
	translator/probes/function_exits.c translator/probes/function_exits.h \
	translator/probes/jumps.c translator/probes/jumps.h \
	translator/probes/kernel_code.c \
	translator/probes/kind.c translator/probes/kind.h \
	translator/probes/lifetime.c \
	translator/probes/marker.c \
	translator/probes/modules.c translator/probes/modules.h \
	translator/probes/netfilter.c \
	translator/probes/perf.c \
	translator/probes/plt.c \
	translator/probes/probes.h \
	translator/probes/procfs.c \
	translator/probes/programs.c translator/probes/programs.h \
	translator/probes/registry.c \
	translator/probes/stack_depth.c translator/probes/stack_depth.h \
	translator/probes/code_sites.c translator/probes/code_sites.h \
	translator/probes/syscall.c \
	translator/probes/syscall_aliases.c \
	translator/probes/syscall_table.c translator/probes/syscall_table.h \
	translator/probes/task.c \
	translator/probes/timer.c \
	translator/probes/tracepoint.c \
	translator/probes/user_code.c \
	translator/probes/user_returns.c \
	translator/probes/watchpoint.c
