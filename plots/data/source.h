/* The input of the figures and the report: the loaded result files, and the analysis of each. */
#ifndef PLOTS_DATA_SOURCE_H
#define PLOTS_DATA_SOURCE_H

#include "plots/draw/palette.h"
#include "results/explain/answer.h"

/* One case, with its results in each of the files. */
struct source_case {
    const struct result_case *first; /* The case as recorded in the first file that has it. */
    /* Indexed by file. An entry is NULL if that file lacks the case. */
    const struct compared_case *in_file[];
};

struct source {
    const GPtrArray *sets; /* Each element is a struct result_set. */
    GPtrArray *answers;    /* Each element is a struct answer, one for each set. */
    const char *metric;    /* The metric that the user chose, or NULL to use each case's default. */
    GPtrArray *cases;      /* Each element is a struct source_case, in order of first appearance. */
    /* The labels to show, ending with NULL; NULL shows all. Hidden pools still count in the
     * comparisons and the palette, so hiding one changes no interval, rank or colour. */
    const char *const *pools;
    GHashTable *palette;
    GStringChunk *labels; /* Holds the strings that source_label returns. */
};

/* Loads each path as a struct result_set, into an array that owns the sets. Returns NULL if a file
 * cannot be read or was written by another program. */
GPtrArray *source_load_sets(char *const *paths, GError **error);
/* Returns a NULL-terminated array of the distinct pool labels. The labels are borrowed from `sets`,
 * so free only the array. */
const char **source_labels(const GPtrArray *sets);

/* Returns the metric that `word` names. Fails if the metric is unknown or no trial measured it. */
const char *source_choose_metric(const GPtrArray *sets, const char *word, GError **error);

/* If `baseline` or `metric` is NULL, each case uses its default. The arguments must outlive the
 * source. */
struct source *source_new(const GPtrArray *sets, const char *baseline, const char *metric);
void source_free(struct source *source);

/* Returns the index of the file that holds the case. */
guint source_file_of(const struct source *source, const struct compared_case *each);
/* Returns the cases (struct compared_case) of all files, in file order. The caller unrefs the
 * array. */
GPtrArray *source_all_cases(const struct source *source);

/* Returns the margin within which pools tie. If the files' margins differ, returns the smallest. */
double source_margin(const struct source *source);

/* Returns the text, followed by its file's number if there are several files. The source owns the
 * string. */
const char *source_label(const struct source *source, guint file, const char *text);
/* Returns whether the pool with this label is shown, as opposed to hidden by --pool. */
bool source_shows(const struct source *source, const char *pool);

/* The result of one pool on one case in one file, with the label and style to draw it in. */
struct shown_pool {
    const struct compared_pool *pool;
    guint file;
    const char *label; /* The string comes from source_label. */
    struct style style;
};

struct shown_pool source_show(const struct source *source, const struct compared_pool *pool);
/* Returns the case's shown pools (struct shown_pool), in file order. If `keep` is not NULL, returns
 * only the pools that it accepts. The caller unrefs the array. */
GArray *source_shown_pools(const struct source *source, const struct source_case *each,
                           bool (*keep)(const struct compared_pool *pool));

static inline const struct shown_pool *shown_pool_at(const GArray *pools, guint index)
{
    return &g_array_index(pools, struct shown_pool, index);
}

static inline const struct answer *source_answer(const struct source *source, guint file)
{
    return source->answers->pdata[file];
}

static inline struct source_case *source_case_at(const struct source *source, guint index)
{
    return source->cases->pdata[index];
}

#endif
