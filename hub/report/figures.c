#include "report/figures.h"

#include "report/wording.h"

#include <string.h>

GString *figure_begin(const char *class_name, xy size, const char *label)
{
    GString *svg = g_string_new(NULL);
    g_string_printf(svg, "<svg class='%s' viewBox='0 0 %.0f %.0f' role='img' aria-label='%s'>", class_name, size.x,
                    size.y, label);
    return svg;
}

json_t *figure_finish(GString *svg)
{
    g_string_append(svg, "</svg>");
    json_t *text = json_stringn_nocheck(svg->str, svg->len);
    g_string_free(svg, TRUE);
    return text;
}

/* The shape tells the severity too, for a black-and-white printer. */
void figure_marker(GString *svg, xy at, size_t number, const json_t *marked)
{
    const char *severity = text_in(marked, "severity");
    const char *shape = "<circle r='8.5'/>";
    if (strcmp(severity, "serious") == 0)
        shape = "<rect x='-8.5' y='-8.5' width='17' height='17' rx='3'/>";
    else if (strcmp(severity, "dangerous") == 0)
        shape = "<path d='M0-12 12 0 0 12-12 0z'/>";
    g_string_append_printf(
        svg, "<g class='marker %s%s' transform='translate(%.1f %.1f)'>%s<text y='3.5'>%zu</text></g>", severity,
        json_flag_or(marked, "rewound", false) ? " undone" : "", at.x, at.y, shape, number);
}

double figure_round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : (least <= 2 * power ? 2 : (least <= 5 * power ? 5 : 10)));
}
