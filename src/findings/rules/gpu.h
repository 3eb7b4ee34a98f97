/* Time spent on a GPU or waiting for it, the chief kernel, and what stalls that. */
#pragma once

struct inquiry;

void gpu_find(struct inquiry *inquiry);
