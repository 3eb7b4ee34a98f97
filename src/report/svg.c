#include "report/svg.h"

#include "base/text.h"
#include "present/palette.h"
#include "present/shorten.h"
#include "report/markup.h"

#include <stdlib.h>

enum { BASELINE_OFFSET = 13, PADDING = 3 };

int svg_start(FILE *out, const char *title, int lines)
{
    int top = SVG_MARGIN + SVG_LINE_HEIGHT * 3 / 2;
    int height = top + lines * SVG_LINE_HEIGHT + SVG_MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"monospace\" font-size=\"11.6\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<g font-weight=\"bold\">",
            SVG_WIDTH, height, SVG_WIDTH, height);
    char *fitted =
        shorten_clip(text_sanitize(title), (SVG_WIDTH - 2 * SVG_MARGIN) / SVG_CHAR_WIDTH, "..");
    svg_put_text(out, SVG_MARGIN, SVG_MARGIN, fitted);
    free(fitted);
    fputs("</g>\n", out);
    return top;
}

void svg_end(FILE *out)
{
    fputs("</svg>\n", out);
}

void svg_put_text(FILE *out, int x, int y, const char *text)
{
    fprintf(out, "<text x=\"%d\" y=\"%d\">", x, y + BASELINE_OFFSET);
    markup_put_xml(out, text);
    fputs("</text>", out);
}

void svg_put_box(FILE *out, int x, int y, int width, uint8_t colour, const char *tooltip,
                 const char *label)
{
    fputs("<g><title>", out);
    markup_put_xml(out, tooltip);
    fprintf(out, "</title><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>", x,
            y, width, SVG_LINE_HEIGHT - 1, palette_rgb(colour));
    if (*label)
        svg_put_text(out, x + PADDING, y, label);
    fputs("</g>\n", out);
}
