#include "model/unit.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *spellings[4];
    struct unit unit;
} units[] = {
    {{"seconds", "sec", "s"}, {DIMENSION_TIME, 1e9}},
    {{"milliseconds", "msec", "ms"}, {DIMENSION_TIME, 1e6}},
    {{"microseconds", "usec", "us"}, {DIMENSION_TIME, 1e3}},
    {{"nanoseconds", "nsec", "ns"}, {DIMENSION_TIME, 1}},
    {{"bytes", "B", "Byte"}, {DIMENSION_BYTES, 1}},
};

struct unit unit_parse(const char *spelling)
{
    for (size_t i = 0; spelling && i < COUNT_OF(units); i++)
        for (const char *const *each = units[i].spellings; *each; each++)
            if (strcmp(*each, spelling) == 0)
                return units[i].unit;
    return (struct unit){DIMENSION_COUNT, 1};
}

double unit_factor(const char *from, const char *to)
{
    if (!from || !to || strcasecmp(from, to) == 0)
        return 1;
    struct unit old = unit_parse(from);
    struct unit new = unit_parse(to);
    return old.dimension == new.dimension &&old.dimension != DIMENSION_COUNT ? old.size / new.size
                                                                             : 0;
}
