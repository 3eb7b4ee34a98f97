/* Finds the thread of each sample from its labels. */
#pragma once

#include "base/index.h"
#include "load/pprof/proto.h"
#include "model/threads/thread.h"

struct labels {
    struct proto *proto;
    struct thread file;            /* what all threads of the file have in common */
    name_id key;                   /* the key of the label that names threads, or NO_NAME */
    struct map by_text, by_number; /* from that label's value to its thread */
    uint32_t unlabelled;           /* the thread for samples without that label, or NO_ID */
    bool threads_are_listed;       /* proftree wrote the file, and listed its threads in order */
};

/* Chooses the label that names threads, and adds any threads that the file lists. */
struct labels labels_open(struct proto *proto, struct thread file);
void labels_close(struct labels *labels);

/* Returns the sample's thread, and adds it to the profile if it is new. */
uint32_t labels_sample_thread(struct labels *labels, struct bytes sample);
