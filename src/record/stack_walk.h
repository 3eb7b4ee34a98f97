/* Unwinds a thread's stack, either from a sample or from the memory of a sleeping thread. */
#pragma once

#include "record/call_tree.h"
#include "record/ring.h"

enum { WALK_PAGE_BYTES = 4096, WALK_PAGES = 16 };

/* Set the first two fields and leave the rest zero. */
struct stack_walk {
    struct call_tree *tree;
    const struct register_layout *layout;

    /* The result of the last walk. */
    id_list sites;    /* indices into the tree's `sites`, innermost first */
    bool is_complete; /* the walk reached the thread's outermost frame */
    bool is_guessed;  /* some callers were guessed, or were read after the sample was taken */

    struct process_code *code;
    pid_t thread;
    bool has_fetched; /* this walk has read from the process's memory */
    int fetch_error;  /* the errno of the last such read that failed, or 0 */
    /* A direct-mapped cache of the process's memory, which is emptied for each walk. */
    uint64_t page_addresses[WALK_PAGES];
    uint64_t pages[WALK_PAGES][WALK_PAGE_BYTES / sizeof(uint64_t)];
};

void stack_walk_sample(struct stack_walk *walk, struct process_code *code, pid_t thread,
                       const struct ring_record *sample);

/* The kernel reveals only the stack pointer and the program counter (`address`) of a sleeping
 * thread. Returns false if the recorder has no permission to read its memory. */
bool stack_walk_sleeper(struct stack_walk *walk, struct process_code *code, pid_t thread,
                        uint64_t stack_pointer, uint64_t address);

/* Adds the stack of the last walk to the call tree below `root`, and returns its innermost node. */
uint32_t stack_walk_node(const struct stack_walk *walk, uint32_t root);
