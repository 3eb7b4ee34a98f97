/* From an address to the functions that are inlined there, by DWARF. */
#pragma once

#include "symbols/binary.h"
#include "symbols/lines.h"

/* `executable` and `lines` must outlive the result. */
struct inlines *inlines_open(struct executable *executable, struct lines *lines);
void inlines_close(struct inlines *inlines);

/* Fills an empty list with the frames at an address, innermost first. The caller sets the innermost
 * frame's line. The list stays empty if no function holds the address. */
void inlines_at(struct inlines *inlines, uint64_t address, binary_frame_list *frames);
