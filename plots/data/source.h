/* The input of the figures and the report: the loaded result files, and the analysis of each. */
#ifndef PLOTS_DATA_SOURCE_H
#define PLOTS_DATA_SOURCE_H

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

const struct answer *source_answer(const struct source *source, guint file);
/* Returns the index of the file that holds the case. */
guint source_file_of(const struct source *source, const struct compared_case *each);
/* Returns the cases (struct compared_case) of all files, in file order. The caller unrefs the
 * array. */
GPtrArray *source_all_cases(const struct source *source);

/* Returns the margin within which pools tie. If the files' margins differ, returns the smallest. */
double source_margin(const struct source *source);

/* The result of one pool on one case in one file. */
struct shown_pool {
    guint file;
    const struct compared_case *each;
    const struct compared_pool *pool;
};

/* Returns the case's pools (struct shown_pool) that are not hidden, in file order. The caller
 * unrefs the array. */
GArray *source_shown_pools(const struct source *source, const struct source_case *each);

bool source_shows(const struct source *source, const char *pool);
/* Returns the text, followed by its file's number if there are several files. The caller frees
 * it. */
char *source_label(const GPtrArray *sets, guint file, const char *text);

static inline struct source_case *source_case_at(const struct source *source, guint index)
{
    return source->cases->pdata[index];
}

#endif
