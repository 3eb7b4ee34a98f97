#include "load/formats.h"

#include "base/bytes.h"
#include "base/input.h"
#include "base/memory.h"
#include "load/caliper/caliper.h"
#include "load/callgrind/callgrind.h"
#include "load/cube/cube.h"
#include "load/dvm/dvm.h"
#include "load/events/trace_events.h"
#include "load/folded/folded.h"
#include "load/gmon/gmon.h"
#include "load/gpgpu/gpgpu.h"
#include "load/hpcdb/hpcdb.h"
#include "load/hpcxml/hpcxml.h"
#include "load/nsight/nsight.h"
#include "load/otf2/otf2_loader.h"
#include "load/perf/perf.h"
#include "load/perfdata/perfdata.h"
#include "load/pprof/pprof.h"
#include "load/pstats/pstats.h"
#include "load/recording/recording.h"
#include "load/speedscope/speedscope.h"
#include "load/tau/tau.h"

#include <string.h>

/* The first loader that recognises a file gets it, so those with the loosest probes come last. */
const struct loader *const loaders[] = {
    &recording_loader,  &hpcdb_loader,        &hpcxml_loader, &tau_loader,      &gmon_loader,
    &gpgpu_loader,      &dvm_loader,          &cube_loader,   &otf2_loader,     &caliper_loader,
    &callgrind_loader,  &pstats_loader,       &pprof_loader,  &perfdata_loader, &nsight_loader,
    &speedscope_loader, &trace_events_loader, &perf_loader,   &gmon_bsd_loader, &folded_loader,
};

const size_t loader_count = COUNT_OF(loaders);

size_t find_loader_index(const struct head *head)
{
    size_t first = 0;
    while (first < loader_count && !loaders[first]->probe(head))
        first++;
    return first;
}

static const struct {
    const char *magic, *explanation;
} unreadable_kinds[] = {
    {"PERFFILE",
     "perf.data in the format of before Linux 3.4; run: perf script -i FILE | proftree -"},
    {"HPCRUN-profile", "raw hpcrun measurements; make a database of them with hpcprof"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; run: zstdcat FILE | proftree -"},
    {"\xfd\x37zXZ", "compressed with xz; run: xzcat FILE | proftree -"},
    {"BZh", "compressed with bzip2; run: bzcat FILE | proftree -"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"\xff\xfe", "UTF-16 text; run: iconv -f UTF-16 -t UTF-8 FILE | proftree -"},
    {"\xfe\xff", "UTF-16 text; run: iconv -f UTF-16 -t UTF-8 FILE | proftree -"},
};

/* A CR in the last byte does not count, since its LF may follow beyond these bytes. */
static bool has_cr_line_ends(struct bytes bytes)
{
    return memchr(bytes.at, '\r', bytes.size - 1) && !memchr(bytes.at, '\n', bytes.size) &&
           !memchr(bytes.at, '\0', bytes.size);
}

/* The signature is "PPK" in Java's two-byte characters. */
static bool is_packed_tau(struct bytes bytes)
{
    static const char magic[] = {0, 'P', 0, 'P', 0, 'K'};
    return bytes.size >= sizeof magic && memcmp(bytes.at, magic, sizeof magic) == 0;
}

const char *explain_unknown_format(const struct head *head)
{
    if (!head->bytes.size)
        return "the file is empty";
    for (size_t i = 0; i < COUNT_OF(unreadable_kinds); i++)
        if (bytes_start_with(head->bytes, unreadable_kinds[i].magic))
            return unreadable_kinds[i].explanation;
    if (is_packed_tau(head->bytes))
        return "a packed TAU profile (.ppk); unpack it with: paraprof --dump FILE";
    if (has_cr_line_ends(head->bytes))
        return BARE_CR_MESSAGE;
    if (has_colour_codes(head->text))
        return COLOUR_CODES_MESSAGE;
    return "unknown format; proftree-formats(5) lists what can be read";
}
