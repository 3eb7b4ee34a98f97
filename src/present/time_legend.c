#include "present/time_legend.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "present/palette.h"
#include "view/timeline.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define WAITING_SYMBOLS ".,-"

/* Sampling misses the time in which a thread had no core, so sampled profiles use a lower
 * threshold. */
static bool is_mostly_idle(const struct timeline *timeline, struct time_cell cell)
{
    return cell.busy_fraction < (timeline->times->are_samples ? 0.05 : 0.5);
}

static int by_cells(const void *left, const void *right)
{
    const struct legend_entry *a = left;
    const struct legend_entry *b = right;
    return a->cells != b->cells ? COMPARE(b->cells, a->cells) : COMPARE(a->label, b->label);
}

static struct time_legend count_names(const struct timeline *timeline, const struct time_grid *grid)
{
    struct time_legend legend = {0};
    struct index index = {0};
    for (size_t at = 0; at < (size_t)grid->bands * grid->axis.columns; at++) {
        struct time_cell cell = grid->cells[at];
        legend.has_idle |= cell.slot && is_mostly_idle(timeline, cell);
        if (is_mostly_idle(timeline, cell))
            continue;
        struct timeline_name name = timeline_name_at(timeline, cell.slot);
        struct legend_entry entry = {name.label,
                                     .is_waiting = name.activity == ACTIVITY_COMMUNICATION ||
                                                   name.activity == ACTIVITY_THREADING ||
                                                   name.activity == ACTIVITY_IDLE};
        uint32_t position = index_intern(&index, &legend.entries, &entry, cells);
        legend.entries.items[position].cells++;
        legend.entries.items[position].marked_cells += cell.is_marked;
    }
    index_free(&index);
    array_sort(&legend.entries, by_cells);
    return legend;
}

/* Reserves and returns the first of the preferred characters that is still free, or 0. */
static char reserve_symbol(char *free_symbols, const char *preferred, bool only_letters)
{
    for (; *preferred; preferred++) {
        char symbol =
            (char)(*preferred >= 'A' && *preferred <= 'Z' ? *preferred - 'A' + 'a' : *preferred);
        char *found = strchr(free_symbols, symbol);
        if (found && symbol != ' ' && (!only_letters || strchr(LETTERS, symbol))) {
            *found = ' ';
            return symbol;
        }
    }
    return 0;
}

static char choose_symbol(char *free_symbols, const char *name, bool is_waiting)
{
    /* Skip the namespaces, which many names share: every PyTorch operator starts with "aten::". */
    const char *end = name + strcspn(name, "<(");
    for (const char *colons; (colons = strstr(name, "::")) && colons < end;)
        name = colons + strlen("::");
    char symbol = reserve_symbol(free_symbols, is_waiting ? WAITING_SYMBOLS : "", false);
    if (!symbol)
        symbol = reserve_symbol(free_symbols, name, true);
    if (!symbol)
        symbol = reserve_symbol(free_symbols, LETTERS, true);
    return symbol;
}

static bool is_colour_used(const struct time_legend *legend, uint8_t colour)
{
    array_each (entry, &legend->entries)
        if (entry->colour == colour)
            return true;
    return false;
}

static uint8_t first_free_colour(const struct time_legend *legend, const uint8_t *colours)
{
    while (*colours != NO_COLOUR && is_colour_used(legend, *colours))
        colours++;
    return *colours;
}

/* The most frequent names keep their colours from `before`, and the others take the free ones. When
 * those run out, a name is left with NO_COLOUR, and is drawn in COLOUR_OF_OTHERS. */
static void choose_colours(struct time_legend *next, const struct time_legend *before,
                           const struct timeline *timeline)
{
    enum { KEPT_COLOURS = 8 };
    for (size_t at = 0; at < next->entries.count && at < KEPT_COLOURS; at++) {
        uint32_t position = map_get(&before->positions, next->entries.items[at].label);
        next->entries.items[at].colour =
            position == NO_ID ? NO_COLOUR : before->entries.items[position].colour;
    }
    array_each (entry, &next->entries) {
        if (timeline->naming.by_activity)
            entry->colour = palette_account_colour(timeline_label_text(timeline, entry->label));
        if (entry->colour == NO_COLOUR && entry->is_waiting)
            entry->colour = first_free_colour(next, palette_for_waiting);
        if (entry->colour == NO_COLOUR)
            entry->colour = first_free_colour(next, palette_for_work);
    }
}

void time_legend_update(struct time_legend *legend, const struct timeline *timeline,
                        const struct time_grid *grid)
{
    char free_symbols[] = LETTERS WAITING_SYMBOLS;
    struct time_legend next = count_names(timeline, grid);
    next.has_others = next.entries.count > strlen(LETTERS);
    next.entries.count = next.has_others ? strlen(LETTERS) : next.entries.count;
    array_each (entry, &next.entries) {
        uint32_t before = map_get(&legend->positions, entry->label);
        if (before != NO_ID)
            entry->symbol = reserve_symbol(
                free_symbols, (char[]){legend->entries.items[before].symbol, 0}, false);
        map_put(&next.positions, entry->label, (uint32_t)(entry - next.entries.items));
    }
    array_each (entry, &next.entries)
        if (!entry->symbol)
            entry->symbol = choose_symbol(free_symbols, timeline_label_text(timeline, entry->label),
                                          entry->is_waiting);
    choose_colours(&next, legend, timeline);
    time_legend_free(legend);
    *legend = next;
}

void time_legend_free(struct time_legend *legend)
{
    array_free(&legend->entries);
    map_free(&legend->positions);
    *legend = (struct time_legend){0};
}

static char marked_symbol(char symbol)
{
    static const char plain[] = LETTERS WAITING_SYMBOLS "*";
    static const char marked[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ:;=#";
    return marked[strchr(plain, symbol) - plain];
}

struct legend_key time_legend_key(const struct legend_entry *entry)
{
    struct legend_key key = {{entry->symbol}};
    /* The marked symbol follows the plain one, or replaces it if every cell is marked. */
    if (entry->marked_cells)
        key.text[entry->marked_cells < entry->cells] = marked_symbol(entry->symbol);
    return key;
}

char *time_legend_explain_marks(const struct time_legend *legend, const char *what)
{
    char symbols[2 * sizeof WAITING_SYMBOLS] = "";
    size_t length = 0;
    bool has_capitals = false;
    array_each (entry, &legend->entries) {
        bool is_letter = strchr(LETTERS, entry->symbol);
        has_capitals |= entry->marked_cells && is_letter;
        if (entry->marked_cells && !is_letter) {
            symbols[length++] = marked_symbol(entry->symbol);
            symbols[length++] = ' ';
        }
    }
    if (!has_capitals && !length)
        return NULL;
    return format_text("%s%s%smark%s %s", has_capitals ? "Capitals " : "",
                       has_capitals && length ? "and " : "", symbols,
                       !has_capitals && length == 2 ? "s" : "", what);
}

char time_legend_symbol(const struct time_legend *legend, const struct timeline *timeline,
                        struct time_cell cell)
{
    if (is_mostly_idle(timeline, cell))
        return cell.slot ? SYMBOL_MOSTLY_IDLE : ' ';
    uint32_t position = map_get(&legend->positions, timeline_name_at(timeline, cell.slot).label);
    char symbol = SYMBOL_OTHER;
    if (position != NO_ID)
        symbol = legend->entries.items[position].symbol;
    if (cell.is_marked)
        symbol = marked_symbol(symbol);
    return symbol;
}

uint8_t time_legend_colour(const struct time_legend *legend, const struct timeline *timeline,
                           struct time_cell cell)
{
    if (is_mostly_idle(timeline, cell))
        return NO_COLOUR;
    uint32_t position = map_get(&legend->positions, timeline_name_at(timeline, cell.slot).label);
    uint8_t colour = position == NO_ID ? NO_COLOUR : legend->entries.items[position].colour;
    return colour == NO_COLOUR ? COLOUR_OF_OTHERS : colour;
}
