#include "load/rank_files.h"

#include "base/path.h"

#include <string.h>

size_t shared_directory_size(const char *const *paths, size_t count)
{
    size_t size = (size_t)(path_base(paths[0]) - paths[0]);
    for (size_t i = 1; i < count; i++)
        if (strncmp(paths[i], paths[0], size) != 0 || strchr(paths[i] + size, '/'))
            return 0;
    return size;
}

void sole_program_check(struct sole_program *sole, struct profile *profile, const char *file,
                        const char *program)
{
    const char *name = path_base(program);
    if (!*name || sole->warned)
        return;
    if (!sole->name) {
        sole->name = profile_string(profile, "%s", name);
        sole->file = profile_string(profile, "%s", file);
    } else if (strcmp(name, sole->name) != 0) {
        profile_warn(profile, "different programs are added up: %s in %s, and %s in %s", sole->name,
                     sole->file, name, file);
        sole->warned = true;
    }
}
