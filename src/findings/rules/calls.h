/* Millions of calls that each do next to nothing. */
#pragma once

struct inquiry;

void calls_find(struct inquiry *inquiry);
