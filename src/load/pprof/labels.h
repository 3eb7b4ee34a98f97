/* The threads that a file's samples are labelled with. */
#pragma once

#include "base/index.h"
#include "load/pprof/proto.h"
#include "model/threads/thread.h"

struct labels {
    struct proto *proto;
    struct thread file; /* what all its threads have in common */
    name_id key;        /* NO_NAME if no sample names its thread */
    struct map by_text, by_number;
    uint32_t unlabelled; /* or NO_ID */
    bool are_listed;     /* by proftree, in their order */
};

struct labels labels_open(struct proto *proto, struct thread file);
void labels_close(struct labels *labels);

/* Adds it to the profile if it is new. */
uint32_t labels_thread_of(struct labels *labels, struct bytes sample);
