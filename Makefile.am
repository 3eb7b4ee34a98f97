WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
BASE_CFLAGS = -std=c11 -pthread $(WARNINGS) $(SANITIZER_FLAGS)
SYSTEM_LIBS = $(CORE_LIBS) $(ELF_LIBS) $(ZSTD_LIBS) $(SQLITE_LIBS) $(OTF2_LIBS) $(DEMANGLE_LIBS) -lm

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(CORE_CFLAGS) $(ELF_CFLAGS) $(ZSTD_CFLAGS) \
	$(SQLITE_CFLAGS) $(OTF2_CFLAGS) $(CURSES_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS) -Wconversion
AM_MAKEFLAGS = --no-print-directory
ARFLAGS = cr

# The tests link both libraries; only main stays outside.
noinst_LIBRARIES = libproftree.a libui.a

bin_PROGRAMS = proftree
proftree_SOURCES = ui/cli/main.c
proftree_LDADD = libui.a libproftree.a $(SYSTEM_LIBS) $(CURSES_LIBS)
proftree_LDFLAGS = $(STATIC_LDFLAGS)

dist_man_MANS = man/proftree.1 man/proftree-formats.5 man/proftree-tutorial.7

EXTRA_DIST = docs quickstart packaging debian/changelog debian/control debian/docs debian/rules \
	debian/source
CLEAN_FOLDERS =

clean-local:
	rm -rf $(CLEAN_FOLDERS)

include src/sources.am
include ui/sources.am
include data/data.am
include tests/tests.am
include tests/bench/bench.am
include tests/fuzz/fuzz.am
