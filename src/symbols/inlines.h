/* From an address to the functions that are inlined there, by DWARF. */
#pragma once

#include "symbols/binary.h"
#include "symbols/lines.h"

/* `executable` and `lines` must outlive the result. */
struct inlines *inlines_open(struct executable *executable, struct lines *lines);
void inlines_close(struct inlines *inlines);

/* Fills an empty list with the frames at an address, innermost first. The innermost frame's
 * `place` stays zero, since it comes from the line table. The list stays empty if no function holds
 * the address. */
void inlines_at(struct inlines *inlines, uint64_t address, binary_frame_list *frames);
