WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(CORE_CFLAGS) $(ELF_CFLAGS) $(CURSES_CFLAGS)
BASE_CFLAGS = -std=c11 -pthread $(WARNINGS) $(SANITIZER_FLAGS)
AM_CFLAGS = $(BASE_CFLAGS) -Wconversion
ARFLAGS = cr
CORE = libproftree.a $(CORE_LIBS) $(ELF_LIBS) $(DEMANGLE_LIBS) -lm

noinst_LIBRARIES = libproftree.a
libproftree_a_SOURCES =
EXTRA_DIST =
check_PROGRAMS =
unit_tests =

include src/core.am
include src/load/hpcxml/sources.am
include src/load/hpcdb/sources.am
include src/load/gmon/sources.am
include src/load/tau/sources.am
include src/load/stacks/sources.am


noinst_LIBRARIES += libui.a
include ui/ui.am

bin_PROGRAMS = proftree
proftree_SOURCES = ui/main.c
proftree_LDADD = libui.a $(CORE) $(CURSES_LIBS)
proftree_DEPENDENCIES = libui.a libproftree.a
proftree_LDFLAGS = $(STATIC_LDFLAGS)

include tests/tests.am
