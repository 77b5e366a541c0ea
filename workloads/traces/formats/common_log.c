#include "workloads/traces/formats/common_log.h"

#include <string.h>

/* These hold no quote or comma, so that they can be pasted into a shell and into a spec. */
#define PASTED_START "\\[(?<%s>[^]]+)\\] +\\x22[A-Z]+ .*?\\x22 +(?!101)\\d+ +\\S+"
#define PASTED_FIELD "(?: +(?>\\x22(?:\\\\.|[^\\x22])*\\x22|\\S+)){%d}"

enum { MOST_OFFERS = 8 };

/* Appends a pattern for the field if it is a number. With no unit, a decimal is taken as seconds
 * and a whole number as microseconds, which is what most servers mean. */
static bool offer(GString *offers, const char *field, int place, const char *stamp)
{
    g_autoptr(GRegex) number =
        g_regex_new("^(\\w+=)?(\"?)\\d+(\\.\\d+)?(ns|us|ms|s)?\\2$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(number, field, 0, &match))
        return false;
    g_autofree char *label = g_match_info_fetch(match, 1), *suffix = g_match_info_fetch(match, 4);
    const char *unit = suffix && *suffix ? suffix : strchr(field, '.') ? "s" : "us";
    g_string_append_printf(offers,
                           "%sfor %.40s as %s, give 'pattern=" PASTED_START PASTED_FIELD
                           " +%s%s(?<sleep_%s>[\\d.]+)'",
                           offers->len ? "; " : "", field, unit, stamp, place, label ? label : "",
                           strchr(field, '"') ? "\\x22" : "", unit);
    return true;
}

static char *offer_fields(const char *rest, const char *stamp)
{
    GString *offers = g_string_new(NULL);
    g_autoptr(GRegex) any_field = g_regex_new(ANY_FIELD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(any_field, rest, 0, &match);
    for (int place = 0, count = 0; g_match_info_matches(match) && count < MOST_OFFERS; place++) {
        g_autofree char *field = g_match_info_fetch(match, 0);
        count += offer(offers, field, place, stamp);
        g_match_info_next(match, NULL);
    }
    return g_string_free(offers, FALSE);
}

char *common_log_offer_patterns(const struct input *input, const char *stamp)
{
    g_autoptr(GRegex) start =
        g_regex_new(COMMON_LOG("(?:" LOG_DATE "|" ISO_DATE ")"), G_REGEX_RAW, 0, NULL);
    char *most = NULL;
    /* Try every line, since a request that no upstream served has dashes for some of its times. */
    for (const char *const *line = input_head(input); *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end = 0;
        if (!g_regex_match(start, *line, 0, &match) ||
            !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;
        g_autofree char *offers = offer_fields(*line + end, stamp);
        /* Prefer a later line only if it yields more patterns, not just longer numbers. */
        if (!most || strlen(offers) > strlen(most) + strlen(PASTED_START)) {
            g_free(most);
            most = g_steal_pointer(&offers);
        }
    }
    return most;
}
