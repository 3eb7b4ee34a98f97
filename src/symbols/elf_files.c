#include "symbols/elf_files.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

Elf *elf_file_map(const char *path)
{
    int file = path_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

struct bytes elf_file_build_id(Elf *elf)
{
    const void *id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    return (struct bytes){id, size > 0 ? (size_t)size : 0};
}

struct bytes elf_file_bytes(Elf *elf)
{
    size_t size = 0;
    const char *start = elf_rawfile(elf, &size);
    return (struct bytes){(const unsigned char *)start, size};
}

const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t strings;
    const char *name =
        elf_getshdrstrndx(elf, &strings) == 0 ? elf_strptr(elf, strings, header->sh_name) : NULL;
    return name ? name : "";
}

Elf_Scn *elf_file_debug_section(Elf *elf, const char *name)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        GElf_Shdr header;
        const char *rest = gelf_getshdr(each, &header) ? elf_file_section_name(elf, &header) : "";
        if ((scan_literal(&rest, ".debug_") || scan_literal(&rest, ".zdebug_")) &&
            strcmp(rest, name) == 0)
            return each;
    }
    return NULL;
}

static void add_build_id_path(path_list *paths, struct bytes id)
{
    enum { LONGEST_ID = 64 };
    char digits[2 * LONGEST_ID + 1];
    if (id.size < 2 || id.size > LONGEST_ID)
        return;
    for (size_t i = 0; i < id.size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id.at[i]);
    array_push(paths, format_text(DEBUG_ROOT "/.build-id/%.2s/%s.debug", digits, digits + 2));
}

/* The places where GDB looks. */
static void add_link_paths(path_list *paths, const char *program, const char *link)
{
    char *real = realpath(program, NULL);
    char *directory = path_directory(real ? real : program);
    array_push(paths, format_text("%s/%s", directory, link));
    array_push(paths, format_text("%s/.debug/%s", directory, link));
    array_push(paths, format_text(DEBUG_ROOT "/%s/%s", directory, link));
    free(directory);
    free(real);
}

/* A stale debug file would name the wrong procedures. */
static bool belongs(Elf *debug, struct bytes build_id, GElf_Word checksum)
{
    if (build_id.size)
        return same_bytes(build_id, elf_file_build_id(debug));
    struct bytes all = elf_file_bytes(debug);
    return crc32_z(0, all.at, all.size) == checksum;
}

static Elf *find_debug_file(const struct executable *executable)
{
    GElf_Word checksum = 0;
    const char *link = dwelf_elf_gnu_debuglink(executable->files->program, &checksum);
    struct bytes build_id = elf_file_build_id(executable->files->program);
    path_list paths = {0};
    add_build_id_path(&paths, build_id);
    if (link)
        add_link_paths(&paths, executable->path, link);

    Elf *found = NULL;
    array_each (path, &paths) {
        Elf *debug = found ? NULL : elf_file_map(*path);
        bool is_program =
            debug && same_bytes(elf_file_bytes(debug), elf_file_bytes(executable->files->program));
        if (debug && !is_program && belongs(debug, build_id, checksum)) {
            found = debug;
            watch_add(&executable->files->watch, *path, WATCH_MAPPED);
        } else {
            elf_end(debug);
        }
    }
    path_list_free(&paths);
    return found;
}

Elf *elf_file_debug(struct executable *executable)
{
    struct elf_files *files = executable->files;
    if (!files->debug_sought)
        files->debug = find_debug_file(executable);
    files->debug_sought = true;
    return files->debug;
}
