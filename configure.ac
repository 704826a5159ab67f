AC_INIT([proftop], [1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign serial-tests subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG
AC_CHECK_PROG([TIC], [tic], [tic])
AS_IF([test -z "$TIC"], [AC_MSG_ERROR([tic is missing; on Debian, install ncurses-bin])])

dnl NEED(pkg-config module, Debian package)
AC_DEFUN([NEED], [
    AC_MSG_CHECKING([for $1])
    PKG_CHECK_EXISTS([$1], [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([$1 is missing; on Debian, install $2])])
    modules="$modules $1"])
NEED([ncursesw], [libncurses-dev])
NEED([libcjson], [libcjson-dev])
NEED([libpcre2-8], [libpcre2-dev])
NEED([zlib], [zlib1g-dev])
NEED([libzstd], [libzstd-dev])
NEED([liblz4], [liblz4-dev])
PKG_CHECK_MODULES([DEPS], [$modules])
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxHash is missing; on Debian, install libxxhash-dev])])
AC_CHECK_LIB([csv], [csv_init], [], [AC_MSG_ERROR([libcsv is missing; on Debian, install libcsv-dev])])
AC_SEARCH_LIBS([llround], [m])

AC_ARG_WITH([isal], [AS_HELP_STRING([--without-isal], [inflate gzip with zlib, even if ISA-L is found])])
AS_IF([test "$with_isal" != no], [
    AC_CHECK_HEADER([isa-l/igzip_lib.h], [
        AC_SEARCH_LIBS([isal_inflate], [isal], [
            have_isal=yes
            AC_DEFINE([HAVE_ISAL], [1], [Define to inflate gzip with ISA-L.])])])
    AS_IF([test "$have_isal" != yes], [AC_MSG_NOTICE([without ISA-L (libisal-dev), gzip loads more slowly])])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [AC_MSG_NOTICE([make check needs cmocka (libcmocka-dev)])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST])],
    [AC_SUBST([SANITIZERS], ["-fsanitize=$enableval -fno-sanitize-recover=all -fno-omit-frame-pointer"])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
