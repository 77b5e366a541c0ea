/* Decides which configuration gets the next trial. The search runs trials only through a callback,
 * so that tests can supply simulated trials. */
#ifndef HARNESS_TUNE_SEARCH_H
#define HARNESS_TUNE_SEARCH_H

#include "harness/tune/candidate.h"
#include "harness/tune/sequential_test.h"

enum trial_end { TRIAL_MEASURED, TRIAL_FAILED, TRIAL_STOPS_SEARCH };

struct search {
    const struct target *target;
    int rounds;       /* The most trials that the first confirmation may take. */
    GPtrArray *pools; /* Each is a struct candidate. The search sorts them, cheapest first. */
    /* Optional. Sets an untried candidate to SEARCH_PREDICTED or SEARCH_RULED_OUT. */
    void (*predict)(void *data, struct candidate *pool);
    /* Runs one trial. If this is NULL, the best candidate that is predicted to meet the target
     * wins. */
    enum trial_end (*measure)(void *data, struct candidate *pool, struct reading *reading);
    /* Optional. Returns whether the tasks of all the candidate's trials, merged, meet the target.
     * One rare bad trial can decide a service's percentile, even if most trials meet the target. */
    bool (*holds_overall)(void *data, const struct candidate *pool);
    /* Accept a candidate that passes screening, with no confirmation. This is set for a long
     * trace, where confirming would take too long. */
    bool screening_confirms;
    void *data;

    /* The search fills these in. */
    struct candidate *winner; /* NULL if no candidate was confirmed. */
    int attempts;
    bool stopped;
};

static inline struct candidate *search_pool_at(const struct search *search, guint index)
{
    return search->pools->pdata[index];
}

/* Puts the pools in the order in which they would be tried. */
void search_sort(struct search *search);
/* Tries the candidates from the lowest cost up, until one is confirmed. Each is judged only by its
 * own trials. A second call starts again from the lowest cost, but does not repeat predictions. */
void search_run(struct search *search);

/* Returns the trials to judge the candidate by: its confirmation trials if it has any, else all. */
struct trials search_trials(const struct candidate *pool);
struct confirmation search_confirmation(const struct search *search, const struct candidate *pool);
/* Returns the losing candidate that came nearest to the target, or NULL. A measured candidate is
 * preferred to one that was only simulated. */
struct candidate *search_closest(const struct search *search);

#endif
