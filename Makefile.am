AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(DEPENDENCY_CFLAGS) \
	-DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBDIR='"$(pkglibdir)"' \
	-DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = rowstack
rowstack_SOURCES = src/main.c
rowstack_LDADD = libtui.a libengine.a $(DEPENDENCY_LIBS) $(NCURSES_LIBS)

noinst_LIBRARIES = libengine.a libtui.a
libengine_a_SOURCES =
libtui_a_SOURCES =

# Each test is a program of one file, tests/NAME.c.
check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES =
check_PROGRAMS =
LDADD = libtestsupport.a libtui.a libengine.a $(DEPENDENCY_LIBS) $(NCURSES_LIBS) $(TEST_LIBS) -lutil
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export G_SLICE=always-malloc;

EXTRA_PROGRAMS =
EXTRA_DIST = dev .clang-format .clang-tidy README.md docs/architecture.md
CLEANFILES =
dist_man_MANS =
nobase_dist_pkgdata_DATA =

if BUNDLE_DUCKDB
duckdbdir = $(pkglibdir)
duckdb_DATA = $(DUCKDB_DIR)/libduckdb.so
AM_DISTCHECK_CONFIGURE_FLAGS = --with-duckdb='$(DUCKDB_DIR)'
endif

bench-programs: $(EXTRA_PROGRAMS)

tidy:
	find $(srcdir)/src $(srcdir)/tui $(srcdir)/tests -name '*.c' -print0 | \
	xargs -0 -P "$$(nproc)" -I {} clang-tidy --quiet {} -- -std=c11 -fno-caret-diagnostics $(DEFS) -I. $(AM_CPPFLAGS)

.PHONY: bench-programs tidy

include parts/engine.am
include parts/cli.am
include parts/screen.am
include parts/formats.am
include parts/targets.am
include parts/recipes.am
include parts/teach.am
