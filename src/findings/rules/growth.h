/* An imbalance that gets worse as the run goes on. */
#pragma once

struct course;
struct inquiry;

void growth_find(struct inquiry *inquiry, const struct course *course);
