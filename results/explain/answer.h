/* What a run shows, in the few sentences that a person decides from. */
#ifndef RESULTS_EXPLAIN_ANSWER_H
#define RESULTS_EXPLAIN_ANSWER_H

#include "results/analysis/ranking.h"

struct answer {
    GPtrArray *ranking;   /* From ranking_new. */
    GPtrArray *sentences; /* Who leads and at what price, then the standing questions. */
    GPtrArray *gaps;      /* What some pools did not run, and what that does to their ranks. */
    GPtrArray *warnings;  /* Only those that may change the answer, each in one sentence. */
    char *horizon;        /* A sentence on how much running time the figures cover, or NULL. */
};

/* Of an annotated comparison, which must outlive it. With nothing to rank, it has no sentences. */
struct answer *answer_new(const struct comparison *comparison);
void answer_free(struct answer *answer);

/* "Throughput: steal is first; tbb takes 1.42 times as long." Free it with g_free. */
char *answer_of_topic(const struct topic_ranking *topic);

#endif
