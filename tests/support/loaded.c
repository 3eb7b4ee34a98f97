#include "tests/support/loaded.h"

#include "load/load.h"

#include <criterion/criterion.h>
#include <string.h>

struct profile *loaded(const char *path)
{
    struct error error = {0};
    struct profile *profile = load_profile(&path, 1, &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.text);
    return profile;
}

const struct metric *loaded_metric(const struct profile *profile, const char *name)
{
    array_each (metric, &profile->metrics)
        if (strcmp(metric->name, name) == 0)
            return metric;
    cr_assert_fail("there is no metric %s", name);
    return NULL;
}
