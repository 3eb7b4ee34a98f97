#include "load/hpcxml/metric_db_name.h"

#include "base/path.h"
#include "base/scan.h"
#include "load/hpcxml/columns.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <string.h>

bool metric_db_name_parse(struct metric_db_name *fields, struct profile *profile, const char *path)
{
    /* The dashes are counted from the right, since PROGRAM may have dashes too. */
    enum { DASHES_AFTER_PROGRAM = 5 };
    const char *name = path_basename(path);
    const char *program_end = strrchr(name, '.');
    for (int dashes = 0; program_end && dashes < DASHES_AFTER_PROGRAM; dashes++)
        program_end = memrchr(name, '-', (size_t)(program_end - name));

    const char *at = program_end;
    *fields = (struct metric_db_name){0};
    if (!at || !scan_literal(&at, "-") || !scan_decimal(&at, &fields->rank) ||
        !scan_literal(&at, "-") || !scan_decimal(&at, &fields->thread) || !scan_literal(&at, "-"))
        return false;
    uint64_t number;
    if (scan_hex(&at, &number) && scan_literal(&at, "-") && scan_decimal(&at, &fields->process))
        fields->node = profile_sprintf(profile, "node %08" PRIx64, number);
    const char *program = name;
    if (!scan_decimal(&program, &number) || !scan_literal(&program, "."))
        program = name;
    fields->program = profile_sprintf(profile, "%.*s", (int)(program_end - program), program);
    return true;
}

struct thread metric_db_name_to_thread(const struct metric_db_name *fields, const char *path,
                                       bool is_multithreaded)
{
    enum { FIRST_GPU_STREAM = 500 }; /* hpcrun numbers GPU streams as threads from here on */
    struct thread identity = thread_unknown();
    if (fields->rank == NO_NUMBER) {
        identity.file = path_basename(path);
        return identity;
    }
    identity.node = fields->node;
    identity.rank = (int64_t)fields->rank;
    identity.process = fields->node ? (int64_t)fields->process : UNKNOWN_NUMBER;
    identity.number = is_multithreaded ? (int64_t)fields->thread : UNKNOWN_NUMBER;
    identity.kind = fields->thread >= FIRST_GPU_STREAM ? THREAD_GPU_STREAM : THREAD_CPU;
    return identity;
}
