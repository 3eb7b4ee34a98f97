/* Work that one thread of a team does while the others have nothing. */
#pragma once

struct inquiry;

void serial_find(struct inquiry *inquiry);
