/* A scrolling page of labelled text that covers the other panes. The help and the details use
 * it. */
#pragma once

#include "base/memory.h"
#include "ui/browser.h"

struct page;

/* Opens an empty page as the overlay. The action `opened_by` closes it again. */
struct page *page_open(struct browser *browser, const char *title, enum action opened_by);
void page_heading(struct page *page, const char *text);
/* Adds a line. An empty label gives the text the whole width. Empty text adds nothing. */
void page_add(struct page *page, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
