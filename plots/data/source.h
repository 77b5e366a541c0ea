/* What figures and the report are made from: result files, each with its own answer. */
#ifndef PLOTS_DATA_SOURCE_H
#define PLOTS_DATA_SOURCE_H

#include "results/explain/answer.h"

/* One case, as each file has it. */
struct source_case {
    const struct result_case *first;       /* From the first file that has it. */
    const struct compared_case *in_file[]; /* NULL where a file lacks it. */
};

struct source {
    const GPtrArray *sets; /* Of struct result_set. */
    GPtrArray *answers;    /* Of struct answer, one for each set. */
    const char *metric;    /* As the user chose it; NULL for each case's own. */
    GPtrArray *cases;      /* Of struct source_case, in the order of their first appearance. */
    /* The labels to show, ending with NULL; NULL shows all. Hidden pools still count in the
     * comparisons and the palette, so hiding one changes no interval, rank or colour. */
    const char *const *pools;
};

/* Loads each path into an array that owns its struct result_set. Returns NULL if a file cannot be
 * read, or is another program's. */
GPtrArray *source_load_sets(char *const *paths, GError **error);
/* Every pool's label, once each and ending with NULL. Borrowed from sets; free only the array. */
const char **source_labels(const GPtrArray *sets);

/* Returns the metric that the user's word names. Fails if it is unknown or no trial measured it. */
const char *source_choose_metric(const GPtrArray *sets, const char *word, GError **error);

/* A NULL baseline or metric means each case's own. The arguments must outlive the source. */
struct source *source_new(const GPtrArray *sets, const char *baseline, const char *metric);
void source_free(struct source *source);

const struct answer *source_answer(const struct source *source, guint file);
/* The index of the file that holds the case. */
guint source_file_of(const struct source *source, const struct compared_case *each);
/* Every file's cases (struct compared_case), file by file. The caller unrefs the array. */
GPtrArray *source_all_cases(const struct source *source);

/* The margin within which pools tie. If the files' margins differ, this is the smallest. */
double source_margin(const struct source *source);

/* One pool of one file, on a case. */
struct shown_pool {
    guint file;
    const struct compared_case *each;
    const struct compared_pool *pool;
};

/* The pools that are shown (struct shown_pool), file by file. The caller unrefs the array. */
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
