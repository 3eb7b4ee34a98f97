#include "present/palette.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/values.h"
#include "study/study.h"
#include "view/flame.h"
#include "view/source.h"

#include <math.h>
#include <string.h>

enum { SHADES = 3, GREY_BOX = 250 };

const uint8_t palette_for_work[] = {33,  208, 35,  168, 178, 99,       44,
                                    160, 106, 137, 25,  213, NO_COLOUR};
const uint8_t palette_for_waiting[] = {245, 241, 103, NO_COLOUR};

/* Returns the length of a name's package, or 0: "net/http" in Go's "net/http.(*conn).serve", "std"
 * in "std::vector::size", and "java/util" in "java/util/List.add". */
static size_t package_size(const char *name)
{
    size_t size = strcspn(name, "<(: ");
    if (name[size] == ':')
        return name[size + 1] == ':' ? size : 0;
    const char *slash = memrchr(name, '/', size);
    const char *start = slash ? slash + 1 : name;
    const char *dot = memchr(start, '.', size - (size_t)(start - name));
    /* In Java, the capitalised part after the last slash is the class. */
    if (slash && *start >= 'A' && *start <= 'Z')
        return (size_t)(slash - name);
    /* These suffixes mark a compiler's clones of a C function, so their dot ends no package
     * name. */
    bool is_clone = dot && (strstr(dot, "._omp_fn") || strstr(dot, ".constprop") ||
                            strstr(dot, ".isra") || strstr(dot, ".part.") || strstr(dot, ".cold"));
    return dot && !is_clone ? (size_t)(dot - name) : 0;
}

static uint8_t colour_of_change(const struct view *view, const struct row *row)
{
    static const uint8_t worse[] = {224, 217, 210};
    static const uint8_t better[] = {194, 157, 114};
    double change = flame_change(view, row);
    if (change == 0)
        return GREY_BOX;
    uint32_t metric = column_metric(study_cost_column(view->study, view->order.metric));
    bool is_better = (change > 0) == (study_preference(view->study, metric) == MORE_IS_BETTER);
    /* The shade deepens at a change of a sixth, and again at a third. */
    return (is_better ? better : worse)[(int)fmin(SHADES - 1, 2 * SHADES * fabs(change))];
}

uint8_t palette_flame_colour(struct map *packages, const struct view *view, const struct row *row)
{
    static const uint8_t hues[][SHADES] = {
        {215, 216, 209}, {111, 117, 75},  {114, 150, 151}, {183, 177, 141}, {221, 222, 228},
        {80, 116, 123},  {218, 211, 217}, {180, 187, 179}, {149, 185, 192},
    };
    if (study_compares(view->study))
        return colour_of_change(view, row);
    if (!row->level)
        return GREY_BOX;
    struct row_facts facts = row_facts(view, row);
    const char *name = *facts.procedure ? facts.procedure : facts.name;
    /* A name without a package is grouped by its source file, or in a library by its module. */
    const char *package = package_size(name) ? name
                          : source_is_file_name(facts.file) && !path_is_shared_library(facts.module)
                              ? facts.file
                              : facts.module;
    size_t size = package == name ? package_size(name) : strlen(package);
    uint64_t key = hash_bytes(package, size);
    if (map_get(packages, key) == NO_ID)
        map_put(packages, key, (uint32_t)packages->pairs.count);
    return hues[map_get(packages, key) % COUNT_OF(hues)]
               [hash_bytes(facts.name, strlen(facts.name)) % SHADES];
}

uint8_t palette_account_colour(const char *name)
{
    static const struct {
        const char *name;
        uint8_t colour;
    } parts[] = {
        {"compute", 35},   {"imbalance", 208}, {"serial", 178}, {"communication", 33},
        {"threading", 99}, {"io", 168},        {"memory", 44},  {"gpu", 106},
        {"idle", 245},     {"start-up", 137},  {"cores", 160},  {"off-cpu", 241},
    };
    static const uint8_t user_activity_colours[] = {25, 213, 130, 29};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcmp(name, parts[i].name) == 0)
            return parts[i].colour;
    return user_activity_colours[hash_bytes(name, strlen(name)) % COUNT_OF(user_activity_colours)];
}

/* The 256 colours of xterm are 16 basic ones, a 6 x 6 x 6 RGB cube, and 24 greys. */
unsigned palette_rgb(uint8_t colour)
{
    enum { FIRST_IN_CUBE = 16, FIRST_GREY = 232 };
    static const unsigned levels[] = {0, 95, 135, 175, 215, 255};
    if (colour >= FIRST_GREY)
        return 0x010101 * (8 + 10 * (unsigned)(colour - FIRST_GREY));
    unsigned at = colour < FIRST_IN_CUBE ? 0 : (unsigned)(colour - FIRST_IN_CUBE);
    return levels[at / 36] << 16 | levels[at / 6 % 6] << 8 | levels[at % 6];
}
