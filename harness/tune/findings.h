/* Everything that a finished search concludes. findings_new works it out once, and the text, the
 * JSON, the result file and the settings to paste only read it, so they cannot disagree. */
#ifndef HARNESS_TUNE_FINDINGS_H
#define HARNESS_TUNE_FINDINGS_H

#include "harness/tune/outliers.h"
#include "harness/tune/tuning.h"

/* The conclusion about one candidate. */
struct finding {
    const struct candidate *pool;
    struct trials trials;   /* The trials that the candidate is judged by. */
    struct reading typical; /* The median of each figure over those trials. */
    int met;                /* How many of those trials met the target. */
    /* The backlog grew only because the pool's bounded queue was not full yet. A longer trial would
     * have filled the queue, and the pool would then have started more threads. */
    bool had_yet_to_grow;
    bool surely_misses;
    char *note; /* Says why the candidate has its status. It may be "". */

    /* The queue capacity to recommend, which is 0 for a hand-off. An unbounded queue that was
     * simulated gets a bound, based on the next two fields. */
    int capacity;
    size_t peak_queue;   /* The longest simulated queue. */
    double within_limit; /* How many tasks the threads can start in findings.wait_limit_ns. */
};

struct findings {
    const struct tuning *tuning;
    const struct target *target;
    double wait_limit_ns; /* The target's tightest limit on a wait or a latency, or INFINITY. */

    struct finding *all; /* One for each candidate, cheapest first. */
    guint count;
    const struct finding *winner; /* NULL if no candidate was shown to meet the target. */
    const struct finding *shown;  /* The winner, or else the closest miss, or else NULL. */
    struct headroom headroom;     /* The winner's headroom, if the search was simulated. */

    /* A clause that the tasks would miss even if they never waited, or NULL. `without_wait` is the
     * value that its metric would then have. */
    const struct clause *unreachable;
    double without_wait;

    /* The remaining fields describe a simulated trace. Periods are text such as "5min..6min", and
     * are NULL if the trace has only one period. */
    char *hardest_period;                 /* The hardest period for the `shown` candidate. */
    const struct candidate *next_cheaper; /* The loser just below the winner, or NULL. */
    char *deciding_period;                /* The period in which next_cheaper misses the target. */
    struct outliers outliers;
    GArray *periods;     /* The winner's struct period for each point of the figure, or NULL. */
    bool periods_judged; /* Whether the target was judged in those same periods. */
};

/* The findings borrow `tuning`. Working them out may take some more simulations. */
struct findings *findings_new(struct tuning *tuning);
void findings_free(struct findings *findings);

void findings_print(const struct findings *findings, FILE *out);
/* Prints the winner as settings for Java, Spring Boot and Tomcat, if it is such an executor. */
void findings_print_settings(const struct findings *findings, FILE *out);
/* Fills the record that a result file stores and that --format json prints. */
void findings_record(const struct findings *findings, struct tuning_record *record);

#endif
