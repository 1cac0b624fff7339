libtranslator_a_SOURCES += \
	translator/run/foreign.c translator/run/foreign.h \
	translator/run/guest.c translator/run/guest.h \
	translator/run/initramfs.c translator/run/initramfs.h \
	translator/run/local.c \
	translator/run/namespace.c translator/run/namespace.h \
	translator/run/run.c translator/run/run.h \
	translator/run/share.c translator/run/share.h \
	translator/run/ssh.c \
	translator/run/target.h \
	translator/run/vm.c

# It runs before any other file can be read, so it is linked statically.
pkglibexec_PROGRAMS += spile-init
spile_init_SOURCES = translator/run/init/job.h translator/run/init/main.c \
	translator/run/init/sysroot.c translator/run/init/sysroot.h
spile_init_LDFLAGS = $(AM_LDFLAGS) -static
spile_init_LDADD = libspile.a
