AC_INIT([Spile], [0.1], [], [spile])
AC_CONFIG_SRCDIR([runtime/include/spile.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_PROG_LEX([noyywrap])
AC_PROG_YACC

PKG_CHECK_MODULES([ELFUTILS], [libdw libelf])
PKG_CHECK_MODULES([LIBBPF], [libbpf])
PKG_CHECK_MODULES([COMPRESSION], [zlib liblzma libzstd liblz4])
PKG_CHECK_MODULES([XXHASH], [libxxhash])
PKG_CHECK_MODULES([CAPSTONE], [capstone])
PKG_CHECK_MODULES([SECCOMP], [libseccomp])
AC_CHECK_LIB([iberty], [cplus_demangle], [:],
	[AC_MSG_ERROR([libiberty is missing; install libiberty-dev or binutils-devel])])

# GCC 10 asks for every member in a designated initializer that has another one inside a call.
AC_MSG_CHECKING([whether designated initializers may leave out members])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Wextra -Werror"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
	struct inner { int a, b; };
	struct outer { int first, second; };
	int take(struct inner);
	struct outer make(void) { return (struct outer){ .first = take((struct inner){ 0 }) }; }
	]])],
	[AC_MSG_RESULT([yes])],
	[AC_MSG_RESULT([no]); FALSE_WARNINGS=-Wno-missing-field-initializers])
CFLAGS=$saved_CFLAGS
AC_SUBST([FALSE_WARNINGS])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])],
	[AS_IF([test "$enableval" = yes], [WERROR=-Werror])])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
