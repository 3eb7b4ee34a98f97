AC_INIT([proftree], [1.0.0])
AC_CONFIG_SRCDIR([src/model/profile.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.13 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG
AM_PATH_PYTHON([3.9], [], [:])
AM_CONDITIONAL([HAVE_PYTHON], [test "$PYTHON" != :])

AC_ARG_ENABLE([static],
  [AS_HELP_STRING([--enable-static], [link one self-contained program, to copy to a node])])
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@], [build with -fsanitize=LIST (address,undefined)])])
AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AC_ARG_WITH([elfutils],
  [AS_HELP_STRING([--without-elfutils], [do not read executables; gmon.out then needs --symbols])])
AC_ARG_WITH([zstd],
  [AS_HELP_STRING([--without-zstd], [do not read what perf record -z writes])])
AC_ARG_WITH([sqlite],
  [AS_HELP_STRING([--without-sqlite], [do not read Nsight Systems])])
AC_ARG_WITH([otf2],
  [AS_HELP_STRING([--without-otf2], [do not read OTF2 traces])])

AS_IF([test "$enable_static" = yes], [
  PKG_CONFIG="$PKG_CONFIG --static"
  AC_SUBST([STATIC_LDFLAGS], [-static])])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "${enable_sanitizers:-no}" != no], [
  AC_SUBST([SANITIZER_FLAGS],
    ["-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_CHECK_MODULES([CURSES], [ncursesw >= 6])
PKG_CHECK_MODULES([CORE], [libxml-2.0 libpcre2-8 >= 10.31 zlib])

# glibc has iconv itself, but where GNU libiconv's header comes first its names lead there.
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $CORE_CFLAGS $CURSES_CFLAGS"
for iconv_libs in "" -liconv missing; do
  LIBS="$CORE_LIBS $iconv_libs $saved_LIBS"
  AS_IF([test "$iconv_libs" = missing], [AC_MSG_ERROR([iconv was not found])])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[return !iconv_open("", "");]])], [break])
done
CORE_LIBS="$CORE_LIBS $iconv_libs"
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS

have_elfutils=no
AS_IF([test "$with_elfutils" != no], [
  PKG_CHECK_MODULES([ELF], [libdw libelf], [have_elfutils=yes], [
    AS_IF([test "$with_elfutils" = yes], [AC_MSG_ERROR([elfutils (libdw, libelf) was not found])])])])
AS_IF([test "$have_elfutils" = yes], [AC_DEFINE([HAVE_ELFUTILS], [1], [Executables can be read.])])
AM_CONDITIONAL([HAVE_ELFUTILS], [test "$have_elfutils" = yes])

# elfutils needs liblzma itself nearly everywhere, so it has no option of its own.
AS_IF([test "$have_elfutils" = yes], [
  PKG_CHECK_MODULES([LZMA], [liblzma], [
    ELF_CFLAGS="$ELF_CFLAGS $LZMA_CFLAGS" ELF_LIBS="$ELF_LIBS $LZMA_LIBS"
    AC_DEFINE([HAVE_LZMA], [1], [The symbols in .gnu_debugdata can be read.])], [:])])

have_zstd=no
AS_IF([test "$with_zstd" != no], [
  PKG_CHECK_MODULES([ZSTD], [libzstd], [have_zstd=yes], [
    AS_IF([test "$with_zstd" = yes], [AC_MSG_ERROR([libzstd was not found])])])])
AS_IF([test "$have_zstd" = yes], [AC_DEFINE([HAVE_ZSTD], [1], [Compressed recordings can be read.])])

dnl FORMAT_LIBRARY(VARIABLE, OPTION, MODULE, FUNCTION): a library that only one format needs. Few
dnl systems have a static build of these, so a static program does without one that does not link.
AC_DEFUN([FORMAT_LIBRARY], [
  have_$2=no
  AS_IF([test "$with_$2" != no], [
    PKG_CHECK_MODULES([$1], [$3], [
      saved_LIBS=$LIBS
      LIBS="$STATIC_LDFLAGS $$1_LIBS -lm -pthread $LIBS"
      AC_LINK_IFELSE([AC_LANG_CALL([], [$4])], [have_$2=yes], [$1_CFLAGS= $1_LIBS=])
      LIBS=$saved_LIBS], [:])])
  AS_IF([test "$with_$2/$have_$2" = yes/no], [AC_MSG_ERROR([$3 was not found, or does not link])])
  AS_IF([test "$have_$2" = yes], [AC_DEFINE([HAVE_$1], [1], [$3 is there.])])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$2" = yes])])
FORMAT_LIBRARY([SQLITE], [sqlite], [sqlite3 >= 3.8.5], [sqlite3_open_v2])
FORMAT_LIBRARY([OTF2], [otf2], [otf2 >= 3], [OTF2_Reader_Open])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

# GCC's static runtime has a demangler that can be stopped. Failing that, any will do: a node with
# only a C compiler has the C++ runtime, but not the link that -lstdc++ looks for.
saved_LIBS=$LIBS
LIBS="-lsupc++ $saved_LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [__gcclibcxx_demangle_callback])], [
  dnl A static libxml2 brings ICU along, which needs the whole runtime.
  AS_IF([test "$enable_static" = yes], [DEMANGLE_LIBS=-lstdc++], [DEMANGLE_LIBS=-lsupc++])
  AC_DEFINE([HAVE_DEMANGLE_CALLBACK], [1], [The demangler can be stopped.])], [
  for DEMANGLE_LIBS in -lstdc++ -l:libstdc++.so.6 -lc++abi ""; do
    LIBS="$DEMANGLE_LIBS $saved_LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [__cxa_demangle])], [break])
  done])
AS_IF([test -z "$DEMANGLE_LIBS"], [AC_MSG_ERROR([the C++ runtime, which demangles names, was not found])])
AC_SUBST([DEMANGLE_LIBS])

AS_IF([test "$enable_static" = yes], [
  LIBS="-static $CORE_LIBS $ELF_LIBS $ZSTD_LIBS $CURSES_LIBS $DEMANGLE_LIBS $saved_LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM], [], [
    AC_MSG_ERROR([--enable-static needs a static build of each library; config.log names the missing one])])])
LIBS=$saved_LIBS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([reading executables (elfutils): $have_elfutils; perf record -z (libzstd): $have_zstd; Nsight Systems (libsqlite3): $have_sqlite; OTF2 (libotf2): $have_otf2; tests (Criterion): $have_criterion])
