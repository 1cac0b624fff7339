libstaprun_a_SOURCES += \
	loader/stacks/catalog.c loader/stacks/catalog.h \
	loader/stacks/channel.c loader/stacks/channel.h \
	loader/stacks/confine.c loader/stacks/confine.h \
	loader/stacks/embedded.c loader/stacks/embedded.h \
	loader/stacks/generated_code.c loader/stacks/generated_code.h \
	loader/stacks/image.c loader/stacks/image.h \
	loader/stacks/kernel_source.c loader/stacks/kernel_source.h \
	loader/stacks/mapped_file.c loader/stacks/mapped_file.h \
	loader/stacks/names.c loader/stacks/names.h \
	loader/stacks/parser.c loader/stacks/parser.h \
	loader/stacks/parsers.c loader/stacks/parsers.h \
	loader/stacks/profile.c loader/stacks/profile.h \
	loader/stacks/recent_files.c loader/stacks/recent_files.h \
	loader/stacks/upload.c loader/stacks/upload.h \
	loader/stacks/work_queue.c loader/stacks/work_queue.h \
	loader/stacks/frontend.c loader/stacks/frontend.h
SYSTEM_LIBS += $(SECCOMP_LIBS)
