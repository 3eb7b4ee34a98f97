/* The procedures that explain a change against the baseline. */
#pragma once

struct inquiry;

void change_find(struct inquiry *inquiry);
