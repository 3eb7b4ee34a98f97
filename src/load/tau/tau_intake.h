/* Adds parsed text files to a run. */
#pragma once

#include "base/array.h"
#include "base/input.h"
#include "base/names.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_text.h"

/* The path that an entry's text was parsed into. Most files repeat the same texts. */
struct tau_cached_entry {
    uint32_t path;
    name_id next; /* the text that followed this one most recently */
    bool has_path;
};

/* Set `run` and leave the rest zero. */
struct tau_intake {
    struct tau_run *run;
    struct names texts;                   /* each text is an entry's name and groups */
    ARRAY(struct tau_cached_entry) cache; /* by the id in `texts` */
};

/* Adds a file's entries and facts to the run. A failure is stored in the input's error. */
void tau_add_text_file(struct tau_intake *intake, const struct tau_text *file, struct input *input);
void tau_intake_free(struct tau_intake *intake);
