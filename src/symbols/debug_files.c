#include "symbols/debug_files.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/watch.h"
#include "symbols/elf_files.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/version.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#ifdef HAVE_LZMA
#include <lzma.h>
#endif

#define DEBUG_FOLDER "/usr/lib/debug"
#define NO_INLINES_PREFIX "inlined calls count as their callers: "

/* Takes ownership of the sentence. Only the first problem is kept. */
static void note_problem(struct executable *executable, char *sentence)
{
    if (executable->debug_problem)
        free(sentence);
    else
        executable->debug_problem = sentence;
}

/* Adds the places to look for a path from the recorded machine: under --root if that is given, and
 * on this machine. A file from another build is rejected later. Takes ownership of `path`. */
static void add_system_path(path_list *paths, const struct executable *executable, char *path)
{
    if (executable->root)
        array_push(paths, format_text("%s%s", executable->root, path));
    array_push(paths, path);
}

static void add_build_id_paths(path_list *paths, const struct executable *executable,
                               struct bytes id)
{
    enum { MAX_BUILD_ID_BYTES = 64 };
    char digits[2 * MAX_BUILD_ID_BYTES + 1];
    if (id.size < 2 || id.size > MAX_BUILD_ID_BYTES)
        return;
    for (size_t i = 0; i < id.size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id.at[i]);
    add_system_path(paths, executable,
                    format_text(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", digits, digits + 2));
}

static char *real_directory(const char *path)
{
    char *real = realpath(path, NULL);
    char *directory = path_directory(real ? real : path);
    free(real);
    return directory;
}

/* Adds the places where GDB looks for the file that .gnu_debuglink names. */
static void add_link_paths(path_list *paths, const struct executable *executable, const char *link)
{
    char *directory = real_directory(executable->path);
    array_push(paths, format_text("%s/%s", directory, link));
    array_push(paths, format_text("%s/.debug/%s", directory, link));
    char *root = executable->root ? realpath(executable->root, NULL) : NULL;
    const char *recorded_directory = directory;
    if (root)
        scan_literal(&recorded_directory, root);
    add_system_path(paths, executable,
                    format_text(DEBUG_FOLDER "/%s/%s", recorded_directory, link));
    free(root);
    free(directory);
}

/* Whether the debug file is from the same build as the program. A stale one would give wrong
 * names. */
static bool is_debug_file_of(Elf *debug, Elf *program)
{
    struct bytes build_id = elf_file_build_id(program);
    struct bytes debug_bytes = elf_file_bytes(debug);
    GElf_Word checksum;
    bool is_program_itself = same_nonempty_bytes(debug_bytes, elf_file_bytes(program));
    if (is_program_itself)
        return false;
    if (build_id.size)
        return same_nonempty_bytes(build_id, elf_file_build_id(debug));
    return dwelf_elf_gnu_debuglink(program, &checksum) &&
           crc32_z(0, debug_bytes.at, debug_bytes.size) == checksum;
}

void debug_file_try(struct executable *executable, const char *path)
{
    struct elf_files *files = executable->files;
    Elf *debug = files->debug ? NULL : elf_file_map(path);
    if (!debug || !is_debug_file_of(debug, files->program)) {
        elf_end(debug);
        return;
    }
    files->debug = debug;
    files->debug_path = format_text("%s", path);
    watch_add(&files->watch, path, WATCH_MAPPED);
}

Elf *debug_file(struct executable *executable)
{
    struct elf_files *files = executable->files;
    if (files->debug_was_searched)
        return files->debug;
    files->debug_was_searched = true;
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(files->program, &checksum);
    path_list paths = {0};
    add_build_id_paths(&paths, executable, elf_file_build_id(files->program));
    if (link)
        add_link_paths(&paths, executable, link);
    array_each (path, &paths)
        debug_file_try(executable, *path);
    string_list_free(&paths);
    return files->debug;
}

#ifdef HAVE_LZMA
#define XZ_PROBLEM "is damaged or too large"

static Elf *unpack_elf(struct bytes packed, char **unpacked)
{
    /* The limit may be generous, since only the pages that get filled take memory. */
    size_t capacity = packed.size * LIMIT_UNPACKED_RATIO;
    uint64_t decoder_memory = LIMIT_UNPACKED_BYTES;
    size_t used = 0, size = 0;
    *unpacked = malloc(capacity);
    return *unpacked && lzma_stream_buffer_decode(&decoder_memory, 0, NULL, packed.at, &used,
                                                  packed.size, (uint8_t *)*unpacked, &size,
                                                  capacity) == LZMA_OK
               ? elf_memory(*unpacked, size)
               : NULL;
}
#else
#define XZ_PROBLEM "cannot be read, since this proftree was built without liblzma"

static Elf *unpack_elf(struct bytes packed, char **unpacked)
{
    (void)packed;
    *unpacked = NULL;
    return NULL;
}
#endif

Elf *debug_file_embedded(struct executable *executable)
{
    struct elf_files *files = executable->files;
    struct bytes packed = elf_file_contents(elf_file_section(files->program, ".gnu_debugdata"));
    if (!packed.size || files->embedded_bytes)
        return files->embedded;
    files->embedded = unpack_elf(packed, &files->embedded_bytes);
    if (!files->embedded)
        note_problem(executable, format_text("some procedures have no names: its section "
                                             ".gnu_debugdata " XZ_PROBLEM));
    return files->embedded;
}

/* Finds dwz's supplementary file, which holds the DWARF that several programs share. */
static Elf *find_supplement(const struct executable *executable, const char *referring_path,
                            const char *link, struct bytes build_id)
{
    path_list paths = {0};
    char *directory = real_directory(referring_path);
    add_build_id_paths(&paths, executable, build_id);
    if (*link == '/')
        add_system_path(&paths, executable, format_text("%s", link));
    else
        array_push(&paths, path_join(directory, link));
    array_push(&paths, path_join(directory, path_basename(link)));
    Elf *found = NULL;
    array_each (path, &paths) {
        Elf *elf = found ? NULL : elf_file_map(*path);
        if (elf && same_nonempty_bytes(build_id, elf_file_build_id(elf))) {
            found = elf;
            watch_add(&executable->files->watch, *path, WATCH_MAPPED);
        } else {
            elf_end(elf);
        }
    }
    string_list_free(&paths);
    free(directory);
    return found;
}

/* Attaches dwz's supplementary file. libdw's own search ignores --root, and would accept a file
 * from another build. */
static void attach_supplement(struct executable *executable, Dwarf *dwarf,
                              const char *referring_path)
{
    struct elf_files *files = executable->files;
    /* libdw looks up DWARF 5's .debug_sup references in the wrong file, which gives wrong names. */
    if (elf_file_debug_section(dwarf_getelf(dwarf), "sup")) {
        files->lacks_supplement = true;
        note_problem(executable,
                     format_text(NO_INLINES_PREFIX "elfutils cannot read what dwz -5 writes"));
        return;
    }
    const char *link;
    const void *id;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id);
    if (id_size <= 0 || files->supplement)
        return;
    files->supplement =
        find_supplement(executable, referring_path, link, (struct bytes){id, (size_t)id_size});
    if (files->supplement)
        files->supplement_dwarf = dwarf_begin_elf(files->supplement, DWARF_C_READ, NULL);
    files->lacks_supplement = !files->supplement_dwarf;
    if (files->supplement_dwarf)
        dwarf_setalt(dwarf, files->supplement_dwarf);
    else
        note_problem(
            executable,
            format_text(NO_INLINES_PREFIX
                        "the dwz file %s is missing or from another build; put it beside %s",
                        link, referring_path));
}

static bool has_split_units(Dwarf *dwarf)
{
    uint8_t type = 0;
    for (Dwarf_CU *at = NULL;
         type != DW_UT_skeleton && dwarf_get_units(dwarf, at, &at, NULL, &type, NULL, NULL) == 0;)
        continue;
    return type == DW_UT_skeleton;
}

/* Replaces `dwarf` with one that is opened from a file descriptor, since only then does libdw look
 * for .dwo and .dwp files beside the ELF file. Returns `dwarf` itself if the file cannot be opened
 * or has changed. */
static Dwarf *reopen_by_descriptor(Dwarf *dwarf, const char *path)
{
    int file = path_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return dwarf;
    Dwarf *reopened = dwarf_begin(file, DWARF_C_READ);
    bool is_same = reopened && elf_cntl(dwarf_getelf(reopened), ELF_C_FDREAD) == 0 &&
                   same_nonempty_bytes(elf_file_bytes(dwarf_getelf(reopened)),
                                       elf_file_bytes(dwarf_getelf(dwarf)));
    close(file);
    dwarf_end(is_same ? dwarf : reopened);
    return is_same ? reopened : dwarf;
}

Dwarf *debug_file_dwarf(struct executable *executable, Elf *elf)
{
    Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    if (!dwarf)
        return NULL;
    const struct elf_files *files = executable->files;
    const char *path = elf == files->program ? executable->path : files->debug_path;
    if (has_split_units(dwarf))
        dwarf = reopen_by_descriptor(dwarf, path);
    attach_supplement(executable, dwarf, path);
    return dwarf;
}

static char *why_unit_is_missing(const struct executable *executable, Dwarf_Die *unit)
{
    char *package = format_text("%s.dwp", executable->path);
    bool is_packaged = path_is_regular(package);
    free(package);
    if (is_packaged && !_ELFUTILS_PREREQ(0, 191))
        return format_text(NO_INLINES_PREFIX
                           "elfutils reads .dwp files only from version 0.191 on");
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr(unit, DW_AT_dwo_name, &attribute));
    if (!name)
        name = dwarf_formstring(dwarf_attr(unit, DW_AT_GNU_dwo_name, &attribute));
    return format_text(NO_INLINES_PREFIX
                       "%s is missing or from another build; it belongs in the program's folder, "
                       "or where it was compiled",
                       name ? name : "a .dwo file");
}

Dwarf_Die debug_file_unit(struct executable *executable, Dwarf_Die unit)
{
    uint8_t type = 0;
    Dwarf_Die split = {0};
    dwarf_cu_info(unit.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
    if (type == DW_UT_skeleton && !split.addr)
        note_problem(executable, why_unit_is_missing(executable, &unit));
    return split.addr ? split : unit;
}
