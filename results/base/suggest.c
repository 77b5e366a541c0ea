#include "results/base/suggest.h"

#include "results/base/error.h"

#include <string.h>

/* Edit distance takes quadratic time, so only this many of the typed characters are compared. */
enum { LONGEST_TYPO = 64 };
/* If there are more than MOST_LISTED choices, the error names only the MOST_SUGGESTED nearest ones.
 * A full list would hide the suggestion. */
enum { MOST_LISTED = 32, MOST_SUGGESTED = 5 };

static size_t edit_distance(const char *typed, const char *name)
{
    size_t length = strnlen(typed, LONGEST_TYPO);
    size_t row[LONGEST_TYPO + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (g_ascii_tolower(typed[i - 1]) != g_ascii_tolower(*name));
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

/* Sorts the names that contain `word` first, as latency_p99_ns contains p99. Within each group,
 * sorts by edit distance from `word`. */
static int nearest_first(const void *left, const void *right, void *word)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int holds = (strstr(b, word) != NULL) - (strstr(a, word) != NULL);
    return holds ? holds : (int)edit_distance(word, a) - (int)edit_distance(word, b);
}

static void refuse_with_nearest(const char *what, const char *word, const char *const *choices,
                                GError **error)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof *choices);
    g_array_append_vals(sorted, choices, g_strv_length((char **)choices));
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_array_sort_with_data(sorted, nearest_first, lower);
    char **names = (char **)sorted->data;
    names[MOST_SUGGESTED] = NULL;
    g_autofree char *others = g_strjoinv(", ", names + 1);
    g_set_error(error, INPUT_ERROR, 0,
                "unknown %s '%.80s'; did you mean '%s'? The next nearest are %s", what, word,
                names[0], others);
}

int suggest_choice(const char *what, const char *word, const char *const *choices, GError **error)
{
    /* Try an exact match first, because two labels may differ only in letter case. */
    for (int i = 0; choices[i]; i++)
        if (strcmp(word, choices[i]) == 0)
            return i;

    const char *nearest = NULL;
    size_t nearest_distance = strnlen(word, LONGEST_TYPO) / 2 + 2;
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
        size_t distance = edit_distance(word, choices[i]);
        if (distance < nearest_distance) {
            nearest = choices[i];
            nearest_distance = distance;
        }
    }
    if (g_strv_length((char **)choices) > MOST_LISTED) {
        refuse_with_nearest(what, word, choices, error);
        return -1;
    }
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    g_autofree char *hint = nearest ? g_strdup_printf("did you mean '%s'? ", nearest) : NULL;
    g_set_error(error, INPUT_ERROR, 0, "unknown %s '%.80s'; %s%s from: %s", what, word,
                hint ? hint : "", hint ? "Choose" : "choose", all);
    return -1;
}
