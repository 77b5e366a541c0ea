/* Shrinks gnuplot's SVG output, to keep the report small. */
#include "plots/report/parts.h"

/* Each rule is a pattern and its replacement. The rules remove empty groups, defaults and padding,
 * which make up over half of what gnuplot writes. No pattern can match inside a label, because a
 * label has no raw "<" or line break. */
static const char *const rules[][2] = {
    {"<g [^<>]*[^/<>]>\\s*</g>", ""},
    {"(<g [^<>]*) stroke-linecap=\"butt\" stroke-linejoin=\"miter\"", "\\1"},
    {"<g fill=\"none\" color=\"black\" ", "<g fill=\"none\" "},
    {"(<g [^<>]*) font-family=\"sans-serif\"", "\\1"},
    {"<g id=\"gnuplot_canvas\"", "<g font-family=\"sans-serif\""},
    /* Give hollow markers the same line width as they have in PNG and PDF. */
    {"(<\\w+ id='gpPt\\d+' stroke-width=')[\\d.]+", "\\g<1>0.36"},
    /* These titles are only gnuplot's internal names for the curves. */
    {"<title>gnuplot_plot_\\w+</title>", ""},
    {"<g id=\"gnuplot_plot_\\w+\" *", "<g"},
    {">\\s*[\\t\\n]<", "><"},
};

/* Shrinks one tag: uses single quotes, which need no escape in the URI, and drops needless spaces
 * and zeros. */
static gboolean squeeze_tag(const GMatchInfo *match, GString *out, void *padding)
{
    g_autofree char *tag = g_match_info_fetch(match, 0);
    g_autofree char *squeezed =
        g_regex_replace_literal(padding, g_strdelimit(tag, "\"", '\''), -1, 0, "", 0, NULL);
    g_string_append(out, g_strdelimit(squeezed, "\t\n", ' '));
    return FALSE;
}

char *svg_to_uri(const char *svg)
{
    g_autofree char *text = g_strdup(svg);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rules[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(pattern, before, -1, 0, rules[i][1], 0, NULL);
    }
    g_autoptr(GRegex) tags = g_regex_new("<[a-z][^<>]*>", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) padding =
        g_regex_new("(?<=[(,\\s])\\s+|\\s+(?=[>'])|(?<=\\d)\\.00(?!\\d)| class='gridline'",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *small = g_regex_replace_eval(tags, text, -1, 0, 0, squeeze_tag, padding, NULL);
    g_autofree char *escaped = g_uri_escape_string(small, " <>=/',:;()", FALSE);
    return g_strconcat("data:image/svg+xml,", escaped, NULL);
}
