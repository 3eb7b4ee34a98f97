#include "tests/support/gmon_support.h"

Test(gmon_without_elfutils, an_executable_is_refused_with_the_reason)
{
    assert_contains(refusal("gmon/x86-64/app gmon/x86-64/gmon.out"), "built without elfutils");
    assert_contains(refusal("gmon/x86-64"), "built without elfutils");
}

Test(gmon_without_elfutils, beside_a_listing_it_is_only_a_warning)
{
    const struct answer *tree = ask("--symbols=gmon/stripped/symbols.txt gmon/stripped/app");
    assert_contains(tree->warnings, "built without elfutils");
    assert_near(inclusive(tree, "main", "time"), 1);
}
