#include "model/unit.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *names[4];
    struct unit unit;
} units[] = {
    {{"seconds", "sec", "s"}, {DIMENSION_TIME, 1e9}},
    {{"milliseconds", "msec", "ms"}, {DIMENSION_TIME, 1e6}},
    {{"microseconds", "usec", "us"}, {DIMENSION_TIME, 1e3}},
    {{"nanoseconds", "nsec", "ns"}, {DIMENSION_TIME, 1}},
    {{"bytes", "B", "Byte"}, {DIMENSION_BYTES, 1}},
};

struct unit unit_parse(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(units); i++)
        for (const char *const *each = units[i].names; *each; each++)
            if (strcmp(*each, name) == 0)
                return units[i].unit;
    return (struct unit){DIMENSION_UNITLESS, 1};
}

double unit_factor(const char *from, const char *to)
{
    if (!from || !to || strcasecmp(from, to) == 0)
        return 1;
    struct unit source = unit_parse(from);
    struct unit target = unit_parse(to);
    return source.dimension == target.dimension && source.dimension != DIMENSION_UNITLESS
               ? source.size / target.size
               : 0;
}
