#include "ui/screen.h"

#include "ui/find.h"
#include "ui/footer.h"
#include "ui/header.h"
#include "ui/table.h"

enum { FEWEST_LINES_FOR_CHROME = 5, FEWEST_LINES_FOR_A_PANE = 10 };

void screen_draw(struct browser *browser)
{
    /* It may have a message for the footer. */
    find_search(browser);
    erase();
    browser->targets.count = 0;
    struct area area = {0, LINES};
    if (LINES >= FEWEST_LINES_FOR_CHROME) {
        area.top = header_draw(browser);
        area.height -= area.top;
    }
    if (LINES >= FEWEST_LINES_FOR_CHROME || browser->prompt)
        area.height -= footer_draw(browser, LINES >= FEWEST_LINES_FOR_CHROME ? LINES / 2 : 1);
    int cursor_x = getcurx(stdscr);

    browser->side_area = (struct area){LINES, 0};
    if (browser->side_pane && !browser->overlay && area.height >= FEWEST_LINES_FOR_A_PANE) {
        const struct pane *side = browser->side_pane;
        int height = side->methods->wanted_height
                         ? side->methods->wanted_height(side->state, area.height)
                         : area.height * 11 / 20;
        area.height -= height;
        browser->side_area = (struct area){area.top + area.height, height};
        side->methods->draw(side->state, browser->side_area);
    }
    const struct pane *cover = browser->overlay ? browser->overlay : browser->main_pane;
    if (cover)
        cover->methods->draw(cover->state, area);
    else
        table_draw(browser, area);

    curs_set(browser->prompt != NULL);
    leaveok(stdscr, !browser->prompt);
    move(LINES - 1, cursor_x);
}
