#include "load/nsight/operations.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "load/nsight/database.h"
#include "load/slices/gpu_operations.h"

#include <inttypes.h>
#include <stdlib.h>

enum { START, END, PROCESS, DEVICE, STREAM, CORRELATION, DETAILS };
#define OPERATION_COLUMNS(details) "start end globalPid deviceId streamId correlationId " details

static const char *memory_kind(int64_t kind)
{
    static const char *const kinds[] = {"Pageable", "Pinned",        "Device",        "Array",
                                        "Managed",  "Device Static", "Managed Static"};
    return (uint64_t)kind < COUNT_OF(kinds) ? kinds[kind] : "Unknown";
}

/* The last three kinds are page migrations of unified memory. */
static const char *copy_kind(int64_t kind)
{
    static const char *const kinds[] = {"Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA", "AtoD",
                                        "DtoA",    "DtoD", "HtoH", "PtoP", "HtoD", "DtoH", "DtoD"};
    return kinds[(uint64_t)kind < COUNT_OF(kinds) ? kind : 0];
}

/* `details` holds the columns from which an operation's name is made. Rows of one table with equal
 * details share a procedure. */
struct cached_procedure {
    int64_t details[3];
    uint32_t procedure;
};

static char *name_kernel(const struct nsight_file *file, const int64_t *details)
{
    name_id name = nsight_string_by_id(file, details[0]);
    return format_text("%s", name ? names_text(&file->texts, name) : "<no name>");
}

static char *name_copy(const struct nsight_file *file, const int64_t *details)
{
    (void)file;
    return format_text("Memcpy %s (%s -> %s)", copy_kind(details[0]), memory_kind(details[1]),
                       memory_kind(details[2]));
}

static char *name_memset(const struct nsight_file *file, const int64_t *details)
{
    (void)file;
    return format_text("Memset (%s)", memory_kind(details[0]));
}

static char *name_graph(const struct nsight_file *file, const int64_t *details)
{
    (void)file;
    return format_text("CUDA graph %" PRId64, details[0] == NO_NUMBER ? 0 : details[0]);
}

struct operation_table {
    const char *name, *columns;
    enum gpu_operation operation;
    char *(*make_name)(const struct nsight_file *file, const int64_t *details);
};

/* Returns whether the table has any usable operation. */
static bool read_table(struct nsight_file *file, struct operation_table table)
{
    ARRAY(struct cached_procedure) cache = {0};
    struct index index = {0};
    sqlite3_stmt *rows = database_select(&file->database, table.name, table.columns);
    int columns = rows ? sqlite3_column_count(rows) : 0;
    while (database_next(&file->database, rows)) {
        struct slice slice = {row_number(rows, START), .end = row_number(rows, END)};
        if (!nsight_adjust_times(file, &slice.start, &slice.end))
            continue;
        struct cached_procedure key = {0};
        for (int column = DETAILS; column < columns; column++)
            key.details[column - DETAILS] = row_number(rows, column);
        uint32_t at = index_intern(&index, &cache, &key, procedure);
        if (!cache.items[at].procedure) {
            char *name = table.make_name(file, key.details);
            cache.items[at].procedure =
                gpu_operation_procedure(file->profile, table.operation, name, NULL);
            free(name);
        }
        struct nsight_track *track = nsight_stream(
            file, row_number(rows, PROCESS), row_number(rows, DEVICE), row_number(rows, STREAM));
        slice.procedure = cache.items[at].procedure;
        slice.link = nsight_link(file, track->global_id, row_number(rows, CORRELATION));
        array_push(&track->slices, slice);
    }
    bool has_any = cache.count > 0;
    array_free(&cache);
    index_free(&index);
    return has_any;
}

bool nsight_read_operations(struct nsight_file *file)
{
    read_table(file, (struct operation_table){"CUPTI_ACTIVITY_KIND_KERNEL",
                                              OPERATION_COLUMNS("demangledName"), GPU_KERNEL,
                                              name_kernel});
    read_table(file, (struct operation_table){"CUPTI_ACTIVITY_KIND_MEMCPY",
                                              OPERATION_COLUMNS("copyKind srcKind dstKind"),
                                              GPU_COPY, name_copy});
    read_table(file,
               (struct operation_table){"CUPTI_ACTIVITY_KIND_MEMSET", OPERATION_COLUMNS("memKind"),
                                        GPU_MEMSET, name_memset});
    return read_table(file, (struct operation_table){"CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
                                                     OPERATION_COLUMNS("graphId"), GPU_KERNEL,
                                                     name_graph});
}
