/* What figures and the report are made from: result files, each with its own comparison. */
#ifndef PLOTS_DATA_SOURCE_H
#define PLOTS_DATA_SOURCE_H

#include "results/explain/answer.h"

/* One case, as each file has it. */
struct source_case {
    const struct result_case *first;       /* From the first file that has it. */
    const struct compared_case *in_file[]; /* NULL where a file lacks it. */
};

struct source {
    const GPtrArray *sets;  /* Of struct result_set. */
    GPtrArray *comparisons; /* Of struct comparison, one for each set. */
    GPtrArray *answers;     /* Of struct answer, likewise. */
    GPtrArray *cases;       /* Of struct source_case, in the order of their first appearance. */
    /* The labels to show, ending with NULL; NULL shows all. The others still count in the
     * comparisons and the palette, so that a choice changes no interval, rank or colour. */
    const char *const *pools;
};

/* An array that owns a struct result_set for each path. NULL if one cannot be drawn. */
GPtrArray *source_load_sets(char *const *paths, GError **error);
/* Every pool's label, once each and ending with NULL. Borrowed from sets; free only the array. */
const char **source_labels(const GPtrArray *sets);

/* A NULL baseline means each case's own. The arguments must outlive the source. */
struct source *source_new(const GPtrArray *sets, const char *baseline);
void source_free(struct source *source);

/* The difference that is too small to matter. If the files disagree, it is the least. */
double source_margin(const struct source *source);

/* One pool of one file, on a case. */
struct shown_pool {
    guint file;
    const struct compared_case *each;
    const struct compared_pool *pool;
};

/* The pools that are shown (struct shown_pool), file by file. The caller unrefs the array. */
GArray *source_shown_pools(const struct source *source, const struct source_case *each);

/* Such as "flood: work=1us, workers=2", without the two assignments, either of which may be NULL.
 * The caller frees it. */
char *source_case_title(const struct case_id *id, const struct fact *omit,
                        const struct fact *omit_too);

bool source_shows(const struct source *source, const char *pool);
/* The text, and its file's number if there are several. The caller frees it. */
char *source_label(const GPtrArray *sets, guint file, const char *text);

/* The same for a pool, marked if it is a reference in a sweep over workers. */
char *source_pool_label(const struct source *source, const struct shown_pool *shown);

#endif
