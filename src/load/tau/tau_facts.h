/* Merges metadata and user events over the threads. They are shown as facts, not as costs. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* One item of metadata, such as "Hostname". */
struct tau_attribute {
    name_id name, first_value;
    bool varies;     /* the threads have different values */
    bool is_numeric; /* all of the values are numbers */
    double min, max; /* their range, if so */
};

/* A statistic of some value, such as the size of messages. */
struct tau_user_event {
    name_id name;
    double count, max, min, mean, sum_of_squares;
};

/* Set `profile` and leave the rest zero. */
struct tau_facts {
    struct profile *profile;
    ARRAY(struct tau_attribute) attributes;
    ARRAY(struct tau_user_event) events;
    struct index attribute_index, event_index;
};

void tau_add_attribute(struct tau_facts *facts, const char *name, const char *value);

/* Reads the event's five numbers, which may be NaN or infinite. Returns false if one is missing. */
bool tau_scan_user_event(const char **at, struct tau_user_event *event);
/* Merges one thread's statistic into that of the same name. */
void tau_add_user_event(struct tau_facts *facts, struct tau_user_event event);

/* Gives the profile its facts, and the program's name as its title if the metadata has that. */
void tau_commit_facts(const struct tau_facts *facts);
void tau_facts_free(struct tau_facts *facts);
