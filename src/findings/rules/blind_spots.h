/* What this kind of profile cannot know. */
#pragma once

struct inquiry;

void blind_spots_find(struct inquiry *inquiry);
