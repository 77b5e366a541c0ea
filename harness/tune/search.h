/* Decides which configuration gets the next trial. The search runs trials only through a callback,
 * so that tests can supply simulated trials. */
#ifndef HARNESS_TUNE_SEARCH_H
#define HARNESS_TUNE_SEARCH_H

#include "harness/tune/sequential_test.h"

#include <glib.h>

enum search_status {
    SEARCH_UNTRIED,
    SEARCH_PREDICTED, /* The pool meets the target in simulation, and has had no trial. */
    SEARCH_OPEN,      /* The pool's screening has begun. */
    SEARCH_PROMISING,
    SEARCH_CONFIRMED,
    SEARCH_TOO_CLOSE,
    SEARCH_MISSES,
    SEARCH_RULED_OUT, /* The simulation shows that the pool misses. */
    SEARCH_HOPELESS,  /* The offered load is far beyond the pool's capacity. */
    SEARCH_FEW_SAMPLES,
    SEARCH_NO_METRIC,
    SEARCH_FAILED,
};
/* The name of each status, as the result file spells it. */
extern const char *const search_status_names[];

struct search_state {
    double cost; /* The cost is known before any trial, and the lowest wins. */
    enum search_status status;
    struct reading predicted; /* These are the worst figures in the simulation. */
    GArray *readings;         /* Each trial adds a struct reading. */
    int screened;             /* How many readings came before confirmation began. */
    int attempt;              /* Confirmations are numbered from 1. This is 0 without one. */
    bool misses_overall;      /* Most trials meet the target, but their merged tasks miss it. */
};

enum trial_end { TRIAL_MEASURED, TRIAL_FAILED, TRIAL_STOPS_SEARCH };

struct search {
    const struct target *target;
    int rounds;        /* This limits the trials of the first confirmation. */
    GPtrArray *states; /* The search sorts these struct search_state, cheapest first. */
    /* Optional. Sets an untried state to SEARCH_PREDICTED or SEARCH_RULED_OUT. */
    void (*predict)(void *data, struct search_state *state);
    /* Runs one trial. If this is NULL, the best state that is predicted to meet the target wins. */
    enum trial_end (*measure)(void *data, struct search_state *state, struct reading *reading);
    /* Optional. Returns whether the tasks of all the state's trials, merged, meet the target. One
     * rare bad trial can decide a service's percentile, even if most trials meet the target. */
    bool (*holds_overall)(void *data, const struct search_state *state);
    /* If this is set, the best of five trials decides. A long trace is too slow to confirm. */
    bool screening_confirms;
    void *data;

    /* The search fills these in. */
    struct search_state *winner; /* This is NULL if no state was confirmed. */
    int attempts;
    bool stopped;
};

/* Puts the pools in the order in which they would be tried. */
void search_sort(struct search *search);
/* Tries the states from the lowest cost up, and infers nothing about one from another's trials. A
 * second call starts again from the lowest cost, but keeps the predictions. */
void search_run(struct search *search);

/* Returns the trials to judge the state by: its confirmation trials if it has any, else all. */
struct trials search_trials(const struct search_state *state);
struct confirmation search_confirmation(const struct search *search,
                                        const struct search_state *state);
/* Returns the measured miss that came nearest to the target. If there is none, returns the nearest
 * that the simulation ruled out, or else NULL. */
const struct search_state *search_closest(const struct search *search);

#endif
