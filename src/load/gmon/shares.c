#include "load/gmon/shares.h"

#include "base/array.h"
#include "base/progress.h"
#include "load/loader.h"
#include "model/profile.h"
#include "model/values.h"
#include "symbols/symbols.h"

enum { SCALE_ONE = 65536 }; /* the scale of profil(3) at which each unit has its own bin */
enum { PREFETCH_BINS_AHEAD = 8 };

/* The state of shares_each. */
struct splitter {
    struct profile *profile;
    const struct symbols *symbols;
    void (*visit)(void *state, const struct share *share);
    void *state;
};

/* A range of two-byte units. */
struct span {
    uint64_t first, end;
};

/* Returns the scale that glibc used to map addresses to these bins, or 0 if glibc did not write
 * them. */
static uint64_t glibc_scale(const struct histogram *histogram, size_t width)
{
    uint64_t bytes = histogram->high - histogram->low;
    uint64_t bin_bytes = 2 * (uint64_t)histogram->bin_count;
    /* glibc allocates half as many bytes as the code has, rounded up to a multiple of `width`. */
    if (!bytes || bin_bytes != (bytes / 2 + width - 1) / width * width)
        return 0;
    /* glibc divides in single precision, so a double could give a different scale. */
    float ratio = (float)bin_bytes / (float)bytes;
    return ratio < 1 ? (uint64_t)(ratio * SCALE_ONE) : SCALE_ONE;
}

/* Returns where a bin starts if the bins divide `size` evenly. */
static uint64_t even_offset(const struct histogram *histogram, uint64_t size, uint64_t bin)
{
    double offset = (double)bin * ((double)size / histogram->bin_count);
    return offset < (double)size ? (uint64_t)offset : size;
}

static uint64_t bin_start_unit(const struct histogram *histogram, uint64_t scale, uint64_t bin)
{
    uint64_t first = histogram->low / UNIT_BYTES;
    if (scale)
        return first + (bin * SCALE_ONE + scale - 1) / scale;
    return first + even_offset(histogram, (histogram->high - histogram->low) / UNIT_BYTES, bin);
}

/* Returns the part of a bin that a symbol covers. If two symbols share a unit, the second gets
 * it. */
static inline struct span overlap(const struct symbols *symbols, size_t position, struct span bin)
{
    const struct symbol *symbol = &symbols->code.items[position];
    struct span span = {symbol->start / UNIT_BYTES,
                        symbol->end / UNIT_BYTES + symbol->end % UNIT_BYTES};
    if (position + 1 < symbols->code.count && symbol[1].start / UNIT_BYTES < span.end)
        span.end = symbol[1].start / UNIT_BYTES;
    span.first = span.first > bin.first ? span.first : bin.first;
    span.end = span.end < bin.end ? span.end : bin.end;
    return span.first < span.end ? span : (struct span){0};
}

static void emit_point_share(const struct splitter *splitter, struct share share, uint64_t address)
{
    share.symbol = symbols_at(splitter->symbols, address);
    share.address = address;
    splitter->visit(splitter->state, &share);
}

/* Divides a bin's samples among the symbols that it overlaps. Padding between symbols is never
 * executed, so it gets no samples. A bin that overlaps no symbol is one share at its start. */
static void split_bin(const struct splitter *splitter, struct share *share, struct span bin)
{
    const struct symbols *symbols = splitter->symbols;
    size_t first = symbols_first_after(symbols, bin.first * UNIT_BYTES);
    first -= first > 0;
    size_t end = first;
    uint64_t units = 0;
    for (; end < symbols->code.count && symbols->code.items[end].start / UNIT_BYTES < bin.end;
         end++) {
        struct span span = overlap(symbols, end, bin);
        units += span.end - span.first;
    }
    share->units = 0;
    if (!units)
        emit_point_share(splitter, *share, bin.first * UNIT_BYTES);

    double count = share->count;
    for (size_t position = first; position < end; position++) {
        struct span span = overlap(symbols, position, bin);
        if (span.first == span.end)
            continue;
        share->symbol = &symbols->code.items[position];
        share->address = span.first * UNIT_BYTES;
        share->units = span.end - span.first;
        share->count = share->units == units ? count : count * (double)share->units / (double)units;
        splitter->visit(splitter->state, share);
    }
}

static void split_histogram(const struct splitter *splitter, const struct histogram *histogram,
                            size_t width, uint32_t thread)
{
    uint64_t bytes = histogram->high - histogram->low;
    uint64_t scale = glibc_scale(histogram, width);
    /* A bin that is narrower than a unit is treated as a single address. */
    bool has_tiny_bins = !scale && bytes / UNIT_BYTES < histogram->bin_count;
    struct share share = {.rate = histogram->rate, .thread = thread, .metric = histogram->metric};
    array_each (bin, &histogram->bins) {
        if (!meter_step(&splitter->profile->meter, 1))
            return;
        share.count = bin->samples;
        if (&array_last(&histogram->bins) - bin >= PREFETCH_BINS_AHEAD)
            share.prefetch_address =
                UNIT_BYTES * bin_start_unit(histogram, scale, bin[PREFETCH_BINS_AHEAD].number);
        if (has_tiny_bins)
            emit_point_share(splitter, share,
                             histogram->low + even_offset(histogram, bytes, bin->number));
        else
            split_bin(splitter, &share,
                      (struct span){bin_start_unit(histogram, scale, bin->number),
                                    bin_start_unit(histogram, scale, (uint64_t)bin->number + 1)});
    }
}

void shares_each(const struct gmon_run *run, void (*visit)(void *state, const struct share *share),
                 void *state)
{
    struct splitter splitter = {run->load->profile, &run->program.symbols, visit, state};
    for (uint32_t thread = 0; thread < run->files.count; thread++) {
        if (!progress_report(run->load->options->progress, "placing samples",
                             (double)thread / (double)run->files.count, run->load->error))
            return;
        const struct records *file = &run->files.items[thread];
        array_each (histogram, &file->histograms)
            split_histogram(&splitter, histogram, file->layout.width, thread);
        struct share share = {.rate = 1, .thread = thread, .metric = run->executions_metric};
        array_each (block, &file->blocks) {
            share.count = (double)block->count;
            if (block->count)
                emit_point_share(&splitter, share, block->address);
        }
    }
}

void share_sum_flush(struct share_sum *sum)
{
    struct share *pending = &sum->pending;
    if (pending->count > 0)
        cost_writer_add_one(sum->costs, pending->thread, sum->slot,
                            column_index(pending->metric, EXCLUSIVE),
                            pending->count / pending->rate);
}

void share_sum_add(struct share_sum *sum, uint32_t slot, const struct share *share, double fraction)
{
    struct share *pending = &sum->pending;
    if (slot != sum->slot || share->thread != pending->thread || share->metric != pending->metric ||
        share->rate != pending->rate) {
        share_sum_flush(sum);
        *pending = *share;
        pending->count = 0;
        sum->slot = slot;
    }
    pending->count += share->count * fraction;
}
