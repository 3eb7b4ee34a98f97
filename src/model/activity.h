/* What kind of thing a cost was spent on. Users may name more, which are numbered after these. */
#pragma once

enum activity {
    ACTIVITY_COMPUTE,
    ACTIVITY_COMMUNICATION,
    ACTIVITY_THREADING,
    ACTIVITY_GPU,
    ACTIVITY_IO,
    ACTIVITY_MEMORY,
    ACTIVITY_IDLE,
    ACTIVITY_CORES, /* ready to run, but without a core; only a wall-clock recording shows it */
    KNOWN_ACTIVITIES,
};
