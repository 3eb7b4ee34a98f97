/* A cell is a head of one width for the whole band, with its thread, its column and the form of its
 * value, and then as many bytes as that form has. Both are read as whole words, without a branch.
 */
#include "model/threads/band.h"

#include "base/index.h"
#include "base/memory.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* Below THOUSANDTHS a form is the size of a whole number; from there on, of one to divide. */
enum { THOUSANDTHS = 8, AS_IT_IS = 15, FORM_BITS = 4, WORD = sizeof(uint64_t) };
enum { FETCHED_AHEAD = 24 };

static unsigned bits_of(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static unsigned size_of_form(unsigned form)
{
    return form == AS_IT_IS ? WORD : form % THOUSANDTHS;
}

static inline unsigned encode(double value, uint64_t *word)
{
    const double largest = 0x1p37; /* its thousandths fit six bytes */
    if (value >= 0 && value < 0x1p53 && (double)(int64_t)value == value) {
        *word = (uint64_t)(int64_t)value;
        return (bits_of(*word) + 7) / 8;
    }
    int64_t thousandths = value > 0 && value < largest ? (int64_t)(value * 1000 + 0.5) : 0;
    if ((double)thousandths / 1000 == value) {
        *word = (uint64_t)thousandths;
        return THOUSANDTHS + (bits_of(*word) + 7) / 8;
    }
    memcpy(word, &value, WORD);
    return AS_IT_IS;
}

static inline uint64_t read_word(const unsigned char *at, unsigned size)
{
    uint64_t word;
    memcpy(&word, at, WORD);
    return le64toh(word) & (size == WORD ? UINT64_MAX : ((uint64_t)1 << 8 * size) - 1);
}

static inline unsigned char *write_word(unsigned char *at, uint64_t word, unsigned size)
{
    word = htole64(word);
    memcpy(at, &word, WORD);
    return at + size;
}

static inline const unsigned char *read_cell(const struct band *band, const unsigned char *at,
                                             struct loose_cell *cell)
{
    uint64_t head = read_word(at, band->head_bytes);
    unsigned form = (unsigned)(head & ((1U << FORM_BITS) - 1));
    cell->column = (uint32_t)(head >> FORM_BITS) & ((1U << band->column_bits) - 1);
    cell->thread = band->first_thread + (uint32_t)(head >> (FORM_BITS + band->column_bits));
    uint64_t word = read_word(at + band->head_bytes, size_of_form(form));
    double value = (double)(int64_t)word;
    if (form == AS_IT_IS)
        memcpy(&value, &word, WORD);
    else if (form >= THOUSANDTHS)
        value /= 1000;
    cell->value = value;
    return at + band->head_bytes + size_of_form(form);
}

static void widen(uint32_t *first, uint32_t *last, uint32_t number)
{
    *first = number < *first ? number : *first;
    *last = number > *last ? number : *last;
}

static struct band measure(const loose_cell_list *cells)
{
    struct band band = {
        .first_thread = NO_ID, .first_slot = NO_ID, .count = (uint32_t)cells->count};
    uint32_t columns = 0;
    array_each (cell, cells) {
        widen(&band.first_thread, &band.last_thread, cell->thread);
        widen(&band.first_slot, &band.last_slot, cell->slot);
        columns |= cell->column;
    }
    band.column_bits = bits_of(columns);
    band.head_bytes =
        (FORM_BITS + band.column_bits + bits_of(band.last_thread - band.first_thread) + 7) / 8;
    return band;
}

static size_t count_slots(const struct band *band)
{
    return (size_t)(band->last_slot - band->first_slot) + 1;
}

/* Turns sizes, which stand one place late, into starts. */
static void sum_up(uint32_t *starts, size_t count)
{
    for (size_t at = 0; at < count; at++)
        starts[at + 1] += starts[at];
}

struct band band_pack(const loose_cell_list *cells)
{
    struct band band = measure(cells);
    size_t slots = count_slots(&band);
    uint32_t *places = band.starts = allocate(slots + 1, sizeof *places);
    array_each (cell, cells)
        places[cell->slot - band.first_slot + 1]++;
    sum_up(places, slots);
    uint32_t *order = reallocate(NULL, cells->count, sizeof *order);
    for (uint32_t at = 0; at < cells->count; at++)
        order[places[cells->items[at].slot - band.first_slot]++] = at;

    unsigned char *bytes = reallocate(NULL, cells->count + 1, band.head_bytes + WORD);
    unsigned char *at = bytes;
    for (size_t slot = 0, next = 0; slot < slots; slot++) {
        size_t end = places[slot];
        band.starts[slot] = (uint32_t)(at - bytes);
        for (; next < end; next++) {
            if (next + FETCHED_AHEAD < cells->count)
                __builtin_prefetch(&cells->items[order[next + FETCHED_AHEAD]].value);
            const struct loose_cell *cell = &cells->items[order[next]];
            uint64_t word;
            unsigned form = encode(cell->value, &word);
            uint64_t key =
                (uint64_t)(cell->thread - band.first_thread) << band.column_bits | cell->column;
            at = write_word(at, key << FORM_BITS | form, band.head_bytes);
            at = write_word(at, word, size_of_form(form));
        }
    }
    band.starts[slots] = (uint32_t)(at - bytes);
    band.bytes = duplicate(bytes, (size_t)(write_word(at, 0, WORD) - bytes), 1);
    free(bytes);
    free(order);
    return band;
}

void band_free(struct band *band)
{
    free(band->starts);
    free(band->bytes);
}

bool band_is_empty(const struct band *band)
{
    return !band->starts[count_slots(band)];
}

void band_unpack(const struct band *band, loose_cell_list *cells)
{
    array_reserve(cells, cells->count + band->count);
    struct loose_cell *cell = cells->items + cells->count;
    const unsigned char *at = band->bytes;
    for (size_t slot = 0; slot < count_slots(band); slot++) {
        for (const unsigned char *end = band->bytes + band->starts[slot + 1]; at < end; cell++) {
            at = read_cell(band, at, cell);
            cell->slot = band->first_slot + (uint32_t)slot;
        }
    }
    cells->count = (size_t)(cell - cells->items);
}

void band_add_across(const struct band *band, uint32_t slot, uint32_t column, double *sums)
{
    if (slot < band->first_slot || slot > band->last_slot)
        return;
    const uint32_t *bounds = &band->starts[slot - band->first_slot];
    for (const unsigned char *at = band->bytes + bounds[0]; at < band->bytes + bounds[1];) {
        struct loose_cell cell;
        at = read_cell(band, at, &cell);
        if (cell.column == column)
            sums[cell.thread] += cell.value;
    }
}

bool band_add_across_few(const struct band *band, uint32_t slot, uint32_t column,
                         struct few_threads *few, double *sums)
{
    if (slot < band->first_slot || slot > band->last_slot)
        return true;
    const uint32_t *bounds = &band->starts[slot - band->first_slot];
    for (const unsigned char *at = band->bytes + bounds[0]; at < band->bytes + bounds[1];) {
        struct loose_cell cell;
        at = read_cell(band, at, &cell);
        if (cell.column == column && !few_threads_add(few, sums, cell.thread, cell.value))
            return false;
    }
    return true;
}

void band_renumber(struct band *band, const uint32_t *slots)
{
    struct band old = *band;
    slots += old.first_slot;
    band->first_slot = NO_ID;
    band->last_slot = 0;
    for (size_t slot = 0; slot < count_slots(&old); slot++)
        if (slots[slot] != NO_ID)
            widen(&band->first_slot, &band->last_slot, slots[slot]);
    if (band->first_slot == NO_ID)
        band->first_slot = 0;

    /* Each start stands one place late until its slot is filled. */
    uint32_t *starts = band->starts = allocate(count_slots(band) + 2, sizeof *starts);
    for (size_t slot = 0; slot < count_slots(&old); slot++)
        if (slots[slot] != NO_ID)
            starts[slots[slot] - band->first_slot + 2] += old.starts[slot + 1] - old.starts[slot];
    sum_up(starts, count_slots(band) + 1);
    band->bytes = allocate((size_t)starts[count_slots(band) + 1] + WORD, 1);
    for (size_t slot = 0; slot < count_slots(&old); slot++) {
        if (slots[slot] == NO_ID)
            continue;
        uint32_t *end = &starts[slots[slot] - band->first_slot + 1];
        uint32_t size = old.starts[slot + 1] - old.starts[slot];
        memcpy(band->bytes + *end, old.bytes + old.starts[slot], size);
        *end += size;
    }
    band_free(&old);
}
