#include "base/path.h"

#include <criterion/criterion.h>

Test(path, only_the_ending_so_names_a_shared_library)
{
    cr_assert(path_is_shared_library("/usr/lib/libm.so"));
    cr_assert(path_is_shared_library("libm.so.6"));
    cr_assert(path_is_shared_library("/tmp/libm.so (deleted)"));
    cr_assert_not(path_is_shared_library("heat.solver"));
    cr_assert_not(path_is_shared_library("/opt/app.so.d/heat"));
}
