/* A GPU that mostly has nothing to do, and what the CPU does meanwhile. */
#pragma once

struct course;
struct inquiry;

void gpu_idle_find(struct inquiry *inquiry, const struct course *course);
