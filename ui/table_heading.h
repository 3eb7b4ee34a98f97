/* The two lines above the table's rows. */
#pragma once

#include "ui/table_layout.h"

void table_heading_draw(struct browser *browser, const struct table_layout *layout, int y);
