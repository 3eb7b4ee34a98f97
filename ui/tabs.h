/* The four views of the current study, and what survives when they are made anew. */
#pragma once

#include "ui/browser.h"

void tabs_start(struct browser *browser);
void tabs_free(struct browser *browser);

/* Makes it the current one. Fails, with a message, if its view cannot be made. */
bool tabs_select(struct browser *browser, enum view_kind kind);

/* Changes the settings, keeping the open rows, the zoom and the cursor. On failure it says why and
 * leaves all as it was. `change` is a copy of the browser's request, and is used up. */
bool tabs_apply(struct browser *browser, struct request change);
struct request tabs_copy_request(const struct browser *browser);

/* Drops what the search, the panes and the mouse know about rows. */
void tabs_forget_rows(struct browser *browser);

/* After the metric or the tab's sort changed. */
void tabs_sort(struct browser *browser);

text_list text_list_copy(const text_list *list);
