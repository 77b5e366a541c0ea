/* Which configuration gets the next trial. It knows trials only through a callback, so that it can
 * be tested on simulated ones. */
#ifndef HARNESS_TUNE_SEARCH_H
#define HARNESS_TUNE_SEARCH_H

#include "harness/tune/sequential_test.h"

#include <glib.h>

enum search_status {
    SEARCH_UNTRIED,
    SEARCH_PREDICTED, /* It meets the target in simulation, and has had no trial. */
    SEARCH_OPEN,      /* Its screening has begun. */
    SEARCH_PROMISING,
    SEARCH_CONFIRMED,
    SEARCH_TOO_CLOSE,
    SEARCH_MISSES,
    SEARCH_RULED_OUT, /* By the simulation. */
    SEARCH_HOPELESS,  /* By its load alone. */
    SEARCH_FEW_SAMPLES,
    SEARCH_NO_METRIC,
    SEARCH_FAILED,
};
/* One word for each, as in the result file. */
extern const char *const search_status_names[];

struct search_state {
    double cost; /* Known before any trial. The lowest wins. */
    enum search_status status;
    struct reading predicted; /* The worst that the simulation showed. */
    GArray *readings;         /* Of struct reading. */
    int screened;             /* How many of those came before its confirmation. */
    int attempt;              /* Its place among the confirmations, from 1; 0 if it had none. */
    bool misses_overall;      /* Its trials mostly meet the target, but not all taken together. */
};

enum trial_end { TRIAL_MEASURED, TRIAL_FAILED, TRIAL_STOPS_SEARCH };

struct search {
    const struct target *target;
    int rounds;        /* As in struct confirmation. */
    GPtrArray *states; /* Of struct search_state. The search sorts it, best claim first. */
    /* Optional. Leaves an untried state predicted or ruled out. */
    void (*predict)(void *data, struct search_state *state);
    /* Without this, the best that is predicted wins. */
    enum trial_end (*measure)(void *data, struct search_state *state, struct reading *reading);
    /* Optional. Whether the tasks of all its trials together meet the target. A rare bad trial can
     * decide a service's percentile, although most trials meet it. */
    bool (*holds_overall)(void *data, const struct search_state *state);
    bool screening_confirms; /* A majority of five decides: for long replays of the same tasks. */
    void *data;

    /* The search fills these in. */
    struct search_state *winner; /* NULL if none was confirmed. */
    int attempts;
    bool stopped;
};

/* Puts the pools in the order in which they would be tried. */
void search_sort(struct search *search);
/* Goes from the lowest cost up, and assumes nothing of one pool from another's trials. A second
 * run starts again from the lowest, and keeps what was predicted. */
void search_run(struct search *search);

/* The trials to judge it by: the fresh ones if it has any. */
struct trials search_trials(const struct search_state *state);
struct confirmation search_confirmation(const struct search *search,
                                        const struct search_state *state);
/* The nearest to the target of those that were measured and judged, or else of those that were
 * ruled out; NULL if there is none. */
const struct search_state *search_closest(const struct search *search);

#endif
