#include "tests/support/recording.h"

#include "tests/support/shell.h"

bool can_record(void)
{
    static enum { UNTRIED, ALLOWED, FORBIDDEN } known;
    if (known == UNTRIED) {
        struct outcome trial =
            shell("'%s' --output='%s/trial' --run echo started 2>&1; status=$?; rm -rf '%s/trial'; "
                  "exit $status",
                  PROGRAM, scratch_folder(), scratch_folder());
        known = trial.status == 0 ? ALLOWED : FORBIDDEN;
        cr_assert(trial.status == 0 || trial.status == 125, "%s", trial.output);
        assert_contains(trial.output, known == ALLOWED ? "started\n" : "proftree: cannot record: ");
        cr_assert(known == ALLOWED || !strstr(trial.output, "started\n"));
    }
    return known == ALLOWED;
}

void build_phases(const char *flags)
{
    struct outcome built =
        shell("cc -g -pthread %s -o '%s/phases' '%s/tests/programs/phases.c' 2>&1", flags,
              scratch_folder(), SOURCE_DIR);
    cr_assert_eq(built.status, 0, "%s", built.output);
}
