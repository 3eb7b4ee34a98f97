#include "load/callgrind/objects.h"

#include "base/index.h"
#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/instructions.h"
#include "model/profile.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Looks for the object's binary on disk, and returns its position in instructions.files. A dump has
 * no build id, so a binary that is newer than the dump counts as rebuilt. That test is skipped
 * under --root, where the binary is a copy. */
static uint32_t intern_code_file(const struct reader *reader, name_id object)
{
    struct profile *profile = reader->profile;
    const char *root = reader->text.load->options->root;
    char *path = format_text("%s%s", root ? root : "", profile_text(profile, object));
    struct code_file file = {object, .is_unverified = true};
    struct stat binary;
    struct stat dump;
    if (stat(path, &binary) != 0 || !S_ISREG(binary.st_mode))
        file.why_no_path = profile_intern(profile, CODE_NOT_FOUND);
    else if (!root && stat(reader->text.input->path, &dump) == 0 && binary.st_mtime > dump.st_mtime)
        file.why_no_path = profile_intern(profile, CODE_WAS_REBUILT);
    else
        file.path = profile_intern(profile, path);
    free(path);
    return instructions_intern_file(profile, file);
}

uint32_t callgrind_instruction_slot(struct reader *reader, struct place place)
{
    struct map *files = &reader->callgrind->code_files;
    name_id object = reader->function.object;
    uint32_t file = map_get(files, object);
    if (file == NO_ID) {
        file = intern_code_file(reader, object);
        map_put(files, object, file);
    }
    struct instruction instruction = {*reader->positions, file, .place = place};
    return graph_instruction_slot(reader->profile, reader->node,
                                  instructions_intern(reader->profile, instruction));
}
