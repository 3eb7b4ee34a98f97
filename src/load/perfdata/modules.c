#include "load/perfdata/modules.h"

#include "base/memory.h"
#include "base/path.h"
#include "load/perfdata/build_id.h"
#include "model/profile.h"
#include "symbols/binary.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

struct modules modules_open(struct load *load)
{
    struct modules modules = {.binaries.load = load};
    struct module unknown = {.origin.path = profile_intern(load->profile, "[unknown]")};
    index_intern(&modules.index, &modules.all, &unknown, binary);
    modules_site(&modules, UNKNOWN_MODULE, 0);
    return modules;
}

void modules_close(struct modules *modules)
{
    binaries_close(&modules->binaries);
    array_free(&modules->all);
    array_free(&modules->sites);
    index_free(&modules->index);
    index_free(&modules->site_index);
}

/* Gives a module that has no binary yet the one at `path`, if that has the recorded build id. Frees
 * the path. A NULL path means this process's vdso. */
static void try_by_build_id(struct modules *modules, struct module *module, char *path)
{
    struct profile *profile = modules->binaries.load->profile;
    char *debug_path = build_cache_path(profile, module->origin.build_id, "debug");
    struct binary *binary =
        module->binary ? NULL : binaries_open(&modules->binaries, path, debug_path);
    if (binary && build_id_name(profile, binary_build_id(binary)) == module->origin.build_id)
        module->binary = binary;
    else if (binary && path)
        module->rebuilt = true;
    free(debug_path);
    free(path);
}

/* The inode's generation number, or 0 if the file system has none. */
static uint32_t inode_generation(const char *path)
{
    int generation[2] = {0}; /* the ioctl is declared with a long, but writes an int */
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        ioctl(file, FS_IOC_GETVERSION, generation);
        close(file);
    }
    return (uint32_t)*generation;
}

/* Whether a local file is the one that was recorded. A rebuilt file often reuses the inode
 * number, so the generation must match too, and the file must not be newer than the recording. Only
 * the low 32 bits of the inode number are compared, since an overlay file system adds upper bits to
 * the number that the kernel records. */
static bool is_recorded_file(const struct origin *origin, const char *path,
                             struct timespec recorded_at)
{
    struct stat status;
    if (stat(path, &status) != 0 ||
        (origin->inode && (uint32_t)status.st_ino != (uint32_t)origin->inode))
        return false;
    uint32_t generation = origin->generation ? inode_generation(path) : 0;
    if (generation && generation != origin->generation)
        return false;
    return status.st_mtim.tv_sec != recorded_at.tv_sec
               ? status.st_mtim.tv_sec < recorded_at.tv_sec
               : status.st_mtim.tv_nsec <= recorded_at.tv_nsec;
}

/* With a build id, the binary is sought at its recorded path, in perf's cache and beside the
 * recording. Without one, only the recorded path is tried. A file under --root is then trusted,
 * since a copy has another inode and time. */
static void find_file(struct modules *modules, const struct recording *recording,
                      struct module *module)
{
    const struct load *load = recording->load;
    const struct origin *origin = &module->origin;
    const char *recorded = profile_text(load->profile, origin->path);
    char *path = binaries_locate(&modules->binaries, recorded);
    if (origin->build_id) {
        char *directory = path_directory(recording->input->path);
        try_by_build_id(modules, module, path);
        try_by_build_id(modules, module, build_cache_path(load->profile, origin->build_id, "elf"));
        try_by_build_id(modules, module,
                        format_text("%s/%s%s", directory, recording->has_thread_files ? "../" : "",
                                    path_basename(recorded)));
        free(directory);
        return;
    }
    struct binary *binary = binaries_open(&modules->binaries, path, NULL);
    module->rebuilt =
        binary && !load->options->root && !is_recorded_file(origin, path, recording->mtime);
    module->binary = module->rebuilt ? NULL : binary;
    free(path);
}

static void find_vdso(struct modules *modules, struct module *module)
{
    name_id build_id = module->origin.build_id;
    if (build_id) {
        try_by_build_id(modules, module,
                        build_cache_path(modules->binaries.load->profile, build_id, "vdso"));
        try_by_build_id(modules, module, NULL);
    } else if (module->same_kernel) {
        module->binary = binaries_open(&modules->binaries, NULL, NULL);
    }
}

static bool was_recorded_on_this_kernel(const struct recording *recording)
{
    struct utsname system;
    return recording->release && recording->architecture && uname(&system) == 0 &&
           strcmp(recording->release, system.release) == 0 &&
           strcmp(recording->architecture, system.machine) == 0;
}

uint32_t modules_find(struct modules *modules, const struct recording *recording,
                      struct origin origin)
{
    /* A kernel module's symbols are in kallsyms, so it uses the kernel's build id. */
    name_id build_id_path = origin.kind == MODULE_KERNEL_MODULE
                                ? profile_intern(recording->load->profile, "[kernel.kallsyms]")
                                : origin.path;
    uint32_t listed_id = map_get(&recording->build_ids, build_id_path);
    if (!origin.build_id && listed_id != NO_ID)
        origin.build_id = listed_id;
    if (origin.build_id)
        origin.inode = origin.generation = 0;

    size_t old_count = modules->all.count;
    struct module key = {.origin = origin};
    uint32_t number = index_intern(&modules->index, &modules->all, &key, binary);
    if (number < old_count)
        return number;
    struct module *module = &modules->all.items[number];
    module->same_kernel = was_recorded_on_this_kernel(recording);
    if (origin.kind == MODULE_FILE)
        find_file(modules, recording, module);
    else if (origin.kind == MODULE_VDSO)
        find_vdso(modules, module);
    return number;
}
