/* What is wrong with the recording itself, and the flag that mends it. */
#pragma once

struct inquiry;

void recording_find(struct inquiry *inquiry);
