/* A start or an end during which one worker works alone. */
#pragma once

struct course;
struct inquiry;

void serial_ends_find(struct inquiry *inquiry, const struct course *course);
