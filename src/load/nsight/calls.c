#include "load/nsight/calls.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/scan.h"
#include "load/nsight/database.h"
#include "load/slices/slice_name.h"
#include "load/slices/slice_tree.h"
#include "model/profile.h"

#include <fnmatch.h>
#include <string.h>

/* Of two slices with the same times, the one whose source comes first is the parent. */
enum source { NVTX, MPI, CUBLAS, CUDNN, OPENACC, RUNTIME, DRIVER, SYSTEM };

/* Slices with equal times are sorted by `position`. Its low ROW_BITS bits count the rows as they
 * are read, and its high bits hold the enum source, so the source is compared first. */
enum { ROW_BITS = 29 };

static const struct {
    const char *module;
    enum activity hint;
} sources[] = {
    [NVTX] = {"nvtx", ACTIVITY_COMPUTE},      [MPI] = {"mpi", ACTIVITY_COMMUNICATION},
    [CUBLAS] = {"cublas", ACTIVITY_GPU},      [CUDNN] = {"cudnn", ACTIVITY_GPU},
    [OPENACC] = {"openacc", ACTIVITY_GPU},    [RUNTIME] = {"cuda_runtime", ACTIVITY_GPU},
    [DRIVER] = {"cuda_driver", ACTIVITY_GPU}, [SYSTEM] = {"osrt", ACTIVITY_COMPUTE},
};

/* What all calls of one procedure share. The procedure is made later, since an NVTX domain may be
 * named anywhere in its table. */
struct call_kind {
    enum source source;
    name_id name;
    uint32_t process, domain; /* only for NVTX, whose domain ids hold within one process */

    uint32_t procedure;
};

struct unfinished_call {
    int64_t thread, start;
    struct call_kind kind;
};

struct calls {
    struct nsight_file *file;
    ARRAY(struct call_kind) kinds;
    struct index kind_index;
    struct map domains; /* NVTX domain names, by process and domain id */
    uint32_t rows;      /* the number of rows that have become slices */

    ARRAY(struct unfinished_call) unfinished; /* the current table's rows without an end time */
    int64_t latest;                           /* the latest time in the current table */
};

/* Every query starts with the first four of these columns. Some have the kind of event next. */
enum { START, END, THREAD, NAME, CLASS };
#define CALL_COLUMNS(name) "start end globalTid " name

static void add_slice(struct calls *calls, int64_t thread, struct call_kind kind,
                      struct slice slice)
{
    if (!nsight_adjust_times(calls->file, &slice.start, &slice.end))
        return;
    slice.kind = index_intern(&calls->kind_index, &calls->kinds, &kind, procedure);
    slice.position = (uint32_t)kind.source << ROW_BITS | (calls->rows++ & ((1U << ROW_BITS) - 1));
    struct nsight_track *track = nsight_thread(calls->file, thread);
    array_push(&track->slices, slice);
}

static void add_row(struct calls *calls, sqlite3_stmt *row, struct call_kind kind,
                    int64_t correlation)
{
    int64_t thread = row_number(row, THREAD);
    struct slice slice = {row_number(row, START), row_number(row, END),
                          .link = nsight_link(calls->file, thread, correlation)};
    int64_t later = slice.end > slice.start ? slice.end : slice.start;
    calls->latest = later > calls->latest ? later : calls->latest;
    if (slice.end == NO_NUMBER)
        array_push(&calls->unfinished, (struct unfinished_call){thread, slice.start, kind});
    else
        add_slice(calls, thread, kind, slice);
}

/* Adds the rows that have no end. They last to the latest time of their table, as in nsys stats. */
static void end_table(struct calls *calls)
{
    array_each (row, &calls->unfinished)
        add_slice(calls, row->thread, row->kind, (struct slice){row->start, .end = calls->latest});
    calls->unfinished.count = 0;
    calls->latest = NO_NUMBER;
}

/* PyTorch's emit_nvtx appends sequence numbers and tensor sizes to a range's name. They are cut
 * off, since otherwise every call would become a separate procedure. */
static name_id range_name(struct nsight_file *file, const char *text)
{
    const char *at = text;
    while ((at = strchrnul(at, ','), *at) && !starts_with(at, ", seq = ") &&
           !starts_with(at, ", op_id = ") && !starts_with(at, ", sizes = "))
        at++;
    return names_add(&file->texts, text, (size_t)(at - text));
}

static void read_nvtx(struct calls *calls)
{
    enum { TEXT = CLASS + 1, DOMAIN_ID, END_THREAD };
    /* Values of eventType: two kinds of range, and the naming of a thread or a domain. */
    enum { THREAD_NAME = 39, PUSH_POP = 59, START_END = 60, DOMAIN_NAME = 75 };
    struct nsight_file *file = calls->file;
    sqlite3_stmt *rows =
        database_select(&file->database, "NVTX_EVENTS",
                        CALL_COLUMNS("textId eventType text domainId endGlobalTid"));
    while (database_next(&file->database, rows)) {
        int64_t type = row_number(rows, CLASS);
        int64_t thread = row_number(rows, THREAD);
        name_id registered = nsight_string_by_id(file, row_number(rows, NAME));
        const char *text = registered ? names_text(&file->texts, registered) : row_text(rows, TEXT);
        struct call_kind kind = {NVTX, .process = (uint32_t)((uint64_t)thread >> THREAD_BITS),
                                 .domain = (uint32_t)row_number(rows, DOMAIN_ID)};
        if (type == THREAD_NAME) {
            map_put(&file->thread_names, (uint64_t)thread, nsight_intern(file, text));
        } else if (type == DOMAIN_NAME) {
            map_put(&calls->domains, map_key(kind.process, kind.domain), nsight_intern(file, text));
        } else if (type == PUSH_POP ||
                   (type == START_END && (row_number(rows, END_THREAD) == NO_NUMBER ||
                                          row_number(rows, END_THREAD) == thread))) {
            kind.name = range_name(file, text);
            add_row(calls, rows, kind, NO_NUMBER);
        } else if (type == START_END) {
            /* A range that ends on another thread fits in no thread's stack. */
            file->cross_thread_ranges++;
        }
    }
    end_table(calls);
}

static struct call_kind read_call_kind(const struct calls *calls, sqlite3_stmt *row,
                                       enum source source)
{
    return (struct call_kind){source,
                              .name = nsight_string_by_id(calls->file, row_number(row, NAME))};
}

static void read_libraries(struct calls *calls)
{
    static const struct {
        const char *name;
        enum source source;
    } tables[] = {
        {"MPI_P2P_EVENTS", MPI},
        {"MPI_COLLECTIVES_EVENTS", MPI},
        {"MPI_START_WAIT_EVENTS", MPI},
        {"MPI_OTHER_EVENTS", MPI},
        {"CUBLAS_EVENTS", CUBLAS},
        {"CUDNN_EVENTS", CUDNN},
        {"CUPTI_ACTIVITY_KIND_OPENACC_DATA", OPENACC},
        {"CUPTI_ACTIVITY_KIND_OPENACC_LAUNCH", OPENACC},
        {"CUPTI_ACTIVITY_KIND_OPENACC_OTHER", OPENACC},
    };
    struct database *database = &calls->file->database;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        sqlite3_stmt *rows = database_select(database, tables[i].name,
                                             tables[i].source == MPI ? CALL_COLUMNS("textId")
                                                                     : CALL_COLUMNS("nameId"));
        while (database_next(database, rows))
            add_row(calls, rows, read_call_kind(calls, rows, tables[i].source), NO_NUMBER);
        end_table(calls);
    }
}

/* Event class 0 is a call of CUDA's runtime, and 1 a call of its driver. A row without a class
 * counts as the runtime's. The other classes are skipped, since they only repeat a call with its
 * backtrace. */
static void read_cuda(struct calls *calls)
{
    enum { CORRELATION = CLASS + 1 };
    struct database *database = &calls->file->database;
    sqlite3_stmt *rows = database_select(database, "CUPTI_ACTIVITY_KIND_RUNTIME",
                                         CALL_COLUMNS("nameId eventClass correlationId"));
    while (database_next(database, rows)) {
        int64_t class = row_number(rows, CLASS);
        if (class == 0 || class == 1 || class == NO_NUMBER)
            add_row(calls, rows, read_call_kind(calls, rows, class == 1 ? DRIVER : RUNTIME),
                    row_number(rows, CORRELATION));
    }
    end_table(calls);
}

/* Reads the system calls, except on threads that have no other slices: a runtime's idle threads
 * sleep for so long that they would hide everything else. If no thread has other slices, all are
 * read. Returns the number of threads that were left out. */
static size_t read_system_calls(struct calls *calls)
{
    enum { CALL = 27 }; /* the eventClass of a call */
    struct nsight_file *file = calls->file;
    size_t tracks_with_calls = file->tracks.count;
    sqlite3_stmt *rows =
        database_select(&file->database, "OSRT_API", CALL_COLUMNS("nameId eventClass"));
    while (database_next(&file->database, rows)) {
        int64_t class = row_number(rows, CLASS);
        if ((class == CALL || class == NO_NUMBER) &&
            (!tracks_with_calls || nsight_thread(file, row_number(rows, THREAD))->slices.count))
            add_row(calls, rows, read_call_kind(calls, rows, SYSTEM), NO_NUMBER);
    }
    end_table(calls);
    return tracks_with_calls ? file->tracks.count - tracks_with_calls : 0;
}

/* The suffix of "cudaMalloc_v3020" is a CUDA version and is removed, whereas that of
 * "cuMemAlloc_v2" is part of the function's name. */
static size_t size_without_version(const char *name)
{
    const char *underscore = strrchr(name, '_');
    size_t digits = underscore && underscore[1] == 'v' ? strspn(underscore + 2, "0123456789") : 0;
    return (digits == 4 || digits == 5) && !underscore[2 + digits] ? (size_t)(underscore - name)
                                                                   : strlen(name);
}

/* Guesses the activity from the name. These loose patterns are safe only because the name is known
 * to be the C library's; in other formats, a name such as `read` could be the user's own. */
static enum activity system_call_activity(const char *name)
{
    static const struct {
        const char *pattern;
        enum activity activity;
    } calls[] = {
        {"futex", ACTIVITY_THREADING}, {"pthread_*", ACTIVITY_THREADING},
        {"sem*", ACTIVITY_THREADING},  {"*poll*", ACTIVITY_IDLE},
        {"*select", ACTIVITY_IDLE},    {"*sleep", ACTIVITY_IDLE},
        {"*wait*", ACTIVITY_IDLE},     {"pause", ACTIVITY_IDLE},
        {"accept*", ACTIVITY_IDLE},    {"*read*", ACTIVITY_IO},
        {"*write*", ACTIVITY_IO},      {"*open*", ACTIVITY_IO},
        {"*close", ACTIVITY_IO},       {"send*", ACTIVITY_IO},
        {"recv*", ACTIVITY_IO},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (fnmatch(calls[i].pattern, name, 0) == 0)
            return calls[i].activity;
    return ACTIVITY_COMPUTE;
}

static uint32_t make_procedure(const struct calls *calls, const struct call_kind *kind)
{
    struct profile *profile = calls->file->profile;
    const struct names *texts = &calls->file->texts;
    const char *name = kind->name ? names_text(texts, kind->name) : "<no name>";
    const char *module = sources[kind->source].module;
    struct procedure procedure = {.activity_hint = kind->source == SYSTEM
                                                       ? system_call_activity(name)
                                                       : sources[kind->source].hint,
                                  .is_runtime = kind->source == SYSTEM};
    if (kind->source == NVTX) {
        name_id domain = map_get(&calls->domains, map_key(kind->process, kind->domain));
        module = domain && domain != NO_ID ? names_text(texts, domain) : module;
        if (strcmp(module, "MPI") == 0 || strcmp(module, "NCCL") == 0 || slice_is_collective(name))
            procedure.activity_hint = ACTIVITY_COMMUNICATION;
    }
    if (starts_with(name, "MPI_File_"))
        procedure.activity_hint = ACTIVITY_IO;
    procedure.name = kind->source == RUNTIME || kind->source == DRIVER
                         ? profile_intern_bytes(profile, name, size_without_version(name))
                         : slice_name(profile, name);
    procedure.module = profile_intern(profile, module);
    return profile_intern_procedure(profile, procedure);
}

/* MPI_Waitall has a row for each of its requests, but is only one call. */
static bool is_duplicate_mpi_row(const struct slice *slice, const struct slice *previous)
{
    return slice->position >> ROW_BITS == MPI && slice->start == previous->start &&
           slice->end == previous->end && slice->procedure == previous->procedure;
}

/* Sorts the slices, replaces their kinds with procedures, and drops the duplicates. */
static void finish_track(const struct calls *calls, slice_list *slices)
{
    slices_sort(slices);
    size_t kept = 0;
    array_each (slice, slices) {
        slice->procedure = calls->kinds.items[slice->kind].procedure;
        if (!kept || !is_duplicate_mpi_row(slice, &slices->items[kept - 1]))
            slices->items[kept++] = *slice;
    }
    slices->count = kept;
}

size_t nsight_read_calls(struct nsight_file *file)
{
    struct calls calls = {file, .latest = NO_NUMBER};
    read_nvtx(&calls);
    read_libraries(&calls);
    read_cuda(&calls);
    size_t left_out = read_system_calls(&calls);
    array_each (kind, &calls.kinds)
        kind->procedure = make_procedure(&calls, kind);
    if (calls.kinds.count)
        array_each (track, &file->tracks)
            finish_track(&calls, &track->slices);
    array_free(&calls.kinds);
    array_free(&calls.unfinished);
    index_free(&calls.kind_index);
    map_free(&calls.domains);
    return left_out;
}
