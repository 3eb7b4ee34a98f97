/* A packed cell is a header and then a value. The header has the same size throughout a block, and
 * holds the thread, the column and the encoding of the value. */
#include "model/threads/cell_block.h"

#include "base/index.h"
#include "base/memory.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* Encodings 0 to 7 are an integer of that many bytes. THOUSANDTHS + n is an integer of n bytes that
 * must be divided by 1000. RAW_DOUBLE is the 8 bytes of a double. */
enum { THOUSANDTHS = 8, RAW_DOUBLE = 15, ENCODING_BITS = 4, WORD_BYTES = sizeof(uint64_t) };

static unsigned bit_width(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static unsigned value_size(unsigned encoding)
{
    return encoding == RAW_DOUBLE ? WORD_BYTES : encoding % THOUSANDTHS;
}

/* Stores the bits to write in `word`, and returns their encoding. */
static inline unsigned encode(double value, uint64_t *word)
{
    const double max_scaled = 0x1p37; /* below this, value * 1000 fits in six bytes */
    if (value >= 0 && value < 0x1p53 && (double)(int64_t)value == value) {
        *word = (uint64_t)(int64_t)value;
        return (bit_width(*word) + 7) / 8;
    }
    int64_t thousandths = value > 0 && value < max_scaled ? (int64_t)(value * 1000 + 0.5) : 0;
    if ((double)thousandths / 1000 == value) {
        *word = (uint64_t)thousandths;
        return THOUSANDTHS + (bit_width(*word) + 7) / 8;
    }
    memcpy(word, &value, WORD_BYTES);
    return RAW_DOUBLE;
}

/* This and write_word access 8 bytes whatever the size, so a block ends in 8 bytes of padding. */
static inline uint64_t read_word(const unsigned char *at, unsigned size)
{
    uint64_t word;
    memcpy(&word, at, WORD_BYTES);
    return le64toh(word) & (size == WORD_BYTES ? UINT64_MAX : ((uint64_t)1 << 8 * size) - 1);
}

static inline unsigned char *write_word(unsigned char *at, uint64_t word, unsigned size)
{
    word = htole64(word);
    memcpy(at, &word, WORD_BYTES);
    return at + size;
}

static inline const unsigned char *read_cell(const struct cell_block *block,
                                             const unsigned char *at, struct thread_cell *cell)
{
    uint64_t header = read_word(at, block->header_bytes);
    unsigned encoding = (unsigned)(header & ((1U << ENCODING_BITS) - 1));
    cell->column = (uint32_t)(header >> ENCODING_BITS) & ((1U << block->column_bits) - 1);
    cell->thread = block->first_thread + (uint32_t)(header >> (ENCODING_BITS + block->column_bits));
    uint64_t word = read_word(at + block->header_bytes, value_size(encoding));
    double value = (double)(int64_t)word;
    if (encoding == RAW_DOUBLE)
        memcpy(&value, &word, WORD_BYTES);
    else if (encoding >= THOUSANDTHS)
        value /= 1000;
    cell->value = value;
    return at + block->header_bytes + value_size(encoding);
}

static void extend_range(uint32_t *first, uint32_t *last, uint32_t number)
{
    *first = number < *first ? number : *first;
    *last = number > *last ? number : *last;
}

static struct cell_block plan_layout(const thread_cell_list *cells)
{
    struct cell_block block = {
        .first_thread = NO_ID, .first_slot = NO_ID, .count = (uint32_t)cells->count};
    uint32_t column_mask = 0;
    array_each (cell, cells) {
        extend_range(&block.first_thread, &block.last_thread, cell->thread);
        extend_range(&block.first_slot, &block.last_slot, cell->slot);
        column_mask |= cell->column;
    }
    block.column_bits = bit_width(column_mask);
    block.header_bytes = (ENCODING_BITS + block.column_bits +
                          bit_width(block.last_thread - block.first_thread) + 7) /
                         8;
    return block;
}

static size_t count_slots(const struct cell_block *block)
{
    return (size_t)(block->last_slot - block->first_slot) + 1;
}

/* Turns sizes into start offsets. On entry, starts[i + 1] is the size of item i. */
static void sizes_to_offsets(uint32_t *starts, size_t count)
{
    for (size_t at = 0; at < count; at++)
        starts[at + 1] += starts[at];
}

struct cell_block cell_block_pack(const thread_cell_list *cells)
{
    struct cell_block block = plan_layout(cells);
    size_t slots = count_slots(&block);
    /* A counting sort orders the cells by slot. It keeps its positions in `starts`, and the packing
     * replaces each with a byte offset once it has been read. */
    uint32_t *next_index = block.starts = allocate(slots + 1, sizeof *next_index);
    array_each (cell, cells)
        next_index[cell->slot - block.first_slot + 1]++;
    sizes_to_offsets(next_index, slots);
    uint32_t *order = reallocate(NULL, cells->count, sizeof *order);
    for (uint32_t at = 0; at < cells->count; at++)
        order[next_index[cells->items[at].slot - block.first_slot]++] = at;

    unsigned char *bytes = reallocate(NULL, cells->count + 1, block.header_bytes + WORD_BYTES);
    unsigned char *at = bytes;
    for (size_t slot = 0, next = 0; slot < slots; slot++) {
        size_t end = next_index[slot];
        block.starts[slot] = (uint32_t)(at - bytes);
        for (; next < end; next++) {
            const struct thread_cell *cell = &cells->items[order[next]];
            uint64_t word;
            unsigned encoding = encode(cell->value, &word);
            uint64_t key =
                (uint64_t)(cell->thread - block.first_thread) << block.column_bits | cell->column;
            at = write_word(at, key << ENCODING_BITS | encoding, block.header_bytes);
            at = write_word(at, word, value_size(encoding));
        }
    }
    block.starts[slots] = (uint32_t)(at - bytes);
    block.bytes = duplicate(bytes, (size_t)(write_word(at, 0, WORD_BYTES) - bytes), 1);
    free(bytes);
    free(order);
    return block;
}

void cell_block_free(struct cell_block *block)
{
    free(block->starts);
    free(block->bytes);
}

bool cell_block_is_empty(const struct cell_block *block)
{
    return !block->starts[count_slots(block)];
}

void cell_block_unpack(const struct cell_block *block, thread_cell_list *cells)
{
    array_reserve(cells, cells->count + block->count);
    struct thread_cell *cell = cells->items + cells->count;
    const unsigned char *at = block->bytes;
    for (size_t slot = 0; slot < count_slots(block); slot++) {
        for (const unsigned char *end = block->bytes + block->starts[slot + 1]; at < end; cell++) {
            at = read_cell(block, at, cell);
            cell->slot = block->first_slot + (uint32_t)slot;
        }
    }
    cells->count = (size_t)(cell - cells->items);
}

void cell_block_add_per_thread(const struct cell_block *block, uint32_t slot, uint32_t column,
                               double *sums)
{
    if (slot < block->first_slot || slot > block->last_slot)
        return;
    const uint32_t *bounds = &block->starts[slot - block->first_slot];
    for (const unsigned char *at = block->bytes + bounds[0]; at < block->bytes + bounds[1];) {
        struct thread_cell cell;
        at = read_cell(block, at, &cell);
        if (cell.column == column)
            sums[cell.thread] += cell.value;
    }
}

bool cell_block_add_per_thread_few(const struct cell_block *block, uint32_t slot, uint32_t column,
                                   struct few_threads *few, double *sums)
{
    if (slot < block->first_slot || slot > block->last_slot)
        return true;
    const uint32_t *bounds = &block->starts[slot - block->first_slot];
    for (const unsigned char *at = block->bytes + bounds[0]; at < block->bytes + bounds[1];) {
        struct thread_cell cell;
        at = read_cell(block, at, &cell);
        if (cell.column == column && !few_threads_add(few, sums, cell.thread, cell.value))
            return false;
    }
    return true;
}

void cell_block_renumber(struct cell_block *block, const uint32_t *slots)
{
    struct cell_block old = *block;
    slots += old.first_slot;
    block->first_slot = NO_ID;
    block->last_slot = 0;
    for (size_t slot = 0; slot < count_slots(&old); slot++)
        if (slots[slot] != NO_ID)
            extend_range(&block->first_slot, &block->last_slot, slots[slot]);
    if (block->first_slot == NO_ID)
        block->first_slot = 0;

    /* As in buckets_build, starts[slot + 1] is the slot's write position, and ends up as the start
     * of the next slot. */
    uint32_t *starts = block->starts = allocate(count_slots(block) + 2, sizeof *starts);
    for (size_t slot = 0; slot < count_slots(&old); slot++)
        if (slots[slot] != NO_ID)
            starts[slots[slot] - block->first_slot + 2] += old.starts[slot + 1] - old.starts[slot];
    sizes_to_offsets(starts, count_slots(block) + 1);
    block->bytes = allocate((size_t)starts[count_slots(block) + 1] + WORD_BYTES, 1);
    for (size_t slot = 0; slot < count_slots(&old); slot++) {
        if (slots[slot] == NO_ID)
            continue;
        uint32_t *end = &starts[slots[slot] - block->first_slot + 1];
        uint32_t size = old.starts[slot + 1] - old.starts[slot];
        memcpy(block->bytes + *end, old.bytes + old.starts[slot], size);
        *end += size;
    }
    cell_block_free(&old);
}
