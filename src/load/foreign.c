#include "load/foreign.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/protobuf.h"
#include "base/scan.h"

#include <string.h>

/* The first line is "v", heaptrack's version and the format's version, both in hexadecimal. A file
 * that is compressed with zstd is recognised by its name. */
static bool is_heaptrack(const struct head *head)
{
    if (bytes_start_with(head->bytes, "\x28\xb5\x2f\xfd"))
        return starts_with(path_basename(head->path), "heaptrack.");
    const char *at = head->text;
    uint64_t version;
    return scan_literal(&at, "v ") && scan_hex(&at, &version) && version >= 0x10000 &&
           scan_literal(&at, " ") && scan_hex(&at, &version) && (*at == '\n' || *at == '\r');
}

static bool is_memray(const struct head *head)
{
    return strcmp(head->text, "memray") == 0 && head->bytes.size > strlen("memray");
}

static bool is_nsight_compute(const struct head *head)
{
    return strcmp(head->text, "NVR") == 0 && head->bytes.size > strlen("NVR");
}

/* A magic number follows the 8-byte version string. */
static bool is_darshan(const struct head *head)
{
    enum { MAGIC_AT = 8, MAGIC_BYTES = 8, MAGIC = 6567223 };
    return bytes_in_bounds(head->bytes, MAGIC_AT, 1, MAGIC_BYTES) &&
           (read_unsigned(head->bytes.at + MAGIC_AT, MAGIC_BYTES, ENDIAN_LITTLE) == MAGIC ||
            read_unsigned(head->bytes.at + MAGIC_AT, MAGIC_BYTES, ENDIAN_BIG) == MAGIC);
}

/* Every Perfetto packet is protobuf field 1, whose tag byte is 0x0a, a newline. pprof starts with
 * field 1 too, but there it is a sample type of only a few bytes. Text that starts with a newline
 * is ruled out by requiring a NUL. */
static bool is_perfetto(const struct head *head)
{
    enum { PACKET = 1, LONGER_THAN_A_SAMPLE_TYPE = 32 };
    struct bytes rest = head->bytes;
    size_t packets = 0;
    bool has_long_packet = false;
    for (struct wire_field field;
         rest.size && *rest.at == '\n' && wire_read_field(&rest, &field) == WIRE_OK &&
         field.number == PACKET;
         packets++)
        has_long_packet |= field.bytes.size > LONGER_THAN_A_SAMPLE_TYPE;
    return packets > 1 && has_long_packet && (!rest.size || *rest.at == '\n') &&
           memchr(head->bytes.at, '\0', head->bytes.size);
}

static const struct foreign {
    const char *explanation;
    /* Text that the file starts with, and contains; either may be NULL. */
    const char *start, *contains;
    bool (*matches)(const struct head *head);
} foreign_formats[] = {
    {"a database of rocprofv3; convert it with: rocpd convert -i FILE --output-format otf2",
     "SQLite format 3", .contains = "rocpd_"},
    {"heaptrack's data; convert it with: heaptrack_print FILE --print-flamegraph heap.folded",
     .matches = is_heaptrack},
    {"the output of Valgrind's Massif, which ms_print shows; proftree reads the xtmemory.kcg that "
     "valgrind --xtree-memory=full writes",
     "desc: ", .contains = "\ntime_unit: "},
    {"the output of Valgrind's DHAT, which dh_view.html shows; proftree reads the xtmemory.kcg "
     "that valgrind --xtree-memory=full writes",
     "{", .contains = "\"dhatFileVersion\""},
    {"a capture of memray, which proftree does not read; run: memray flamegraph FILE",
     .matches = is_memray},
    {"compressed with LZ4; if it is a capture of memray, run: memray flamegraph FILE; otherwise: "
     "lz4cat FILE | proftree -",
     .start = "\x04\x22\x4d\x18"},
    {"a report of Nsight Compute, which ncu --import FILE shows; proftree reads those of Nsight "
     "Systems",
     .matches = is_nsight_compute},
    {"a Darshan log, which counts I/O by file and has no call stacks; run: darshan-parser FILE",
     .matches = is_darshan},
    {"a trace in Perfetto's protobuf; convert it with: traceconv json FILE trace.json",
     .matches = is_perfetto},
    {"the table that cProfile prints, which lacks the calls; record with: python -m cProfile -o "
     "app.prof app.py",
     .contains = " ncalls  tottime  percall  cumtime  percall filename:lineno(function)"},
    {"the text that gprof prints; open what it was made from: proftree EXECUTABLE gmon.out",
     .contains = "\n time   seconds   seconds    calls "},
    {"the text that gprof prints; open what it was made from: proftree EXECUTABLE gmon.out",
     .contains = "\nindex % time    self  children    called "},
};

const char *explain_foreign_profile(const struct head *head)
{
    for (const struct foreign *format = foreign_formats;
         format < foreign_formats + COUNT_OF(foreign_formats); format++) {
        if (format->start && !starts_with(head->text, format->start))
            continue;
        /* Without a `start`, search only up to the first NUL. A printed table has no NUL, whereas
         * an executable that contains the table's heading has one before it. */
        size_t size = format->start ? head->bytes.size : strlen((const char *)head->bytes.at);
        if ((!format->contains ||
             memmem(head->bytes.at, size, format->contains, strlen(format->contains))) &&
            (!format->matches || format->matches(head)))
            return format->explanation;
    }
    return NULL;
}
