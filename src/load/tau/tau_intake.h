/* Adds parsed text files to a run. */
#pragma once

#include "base/array.h"
#include "base/input.h"
#include "base/names.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_text.h"

struct tau_spelling {
    uint32_t path;
    name_id next; /* the entry that followed it most recently */
    bool is_known;
};

/* Set `run` and leave the rest zero. */
struct tau_intake {
    struct tau_run *run;
    struct names texts;                   /* of entries, with their groups */
    ARRAY(struct tau_spelling) spellings; /* by text */
};

/* Reports a failure in the input's error. */
void tau_take_text(struct tau_intake *intake, const struct tau_text *file, struct input *input);
void tau_intake_free(struct tau_intake *intake);
