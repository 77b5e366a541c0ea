/* Puts verdicts and rankings into words, for the answer and for the captions of figures. Each
 * sentence_ function appends to `text`. */
#ifndef RESULTS_EXPLAIN_VERDICT_SENTENCES_H
#define RESULTS_EXPLAIN_VERDICT_SENTENCES_H

#include "results/analysis/analysis.h"

/* Two pools, named by label, and the cases on which to compare them. */
struct pool_pair {
    const struct analysis *analysis;
    const char *pool, *rival;
    /* Each element is a struct compared_case. A case that lacks either pool is skipped. */
    const GPtrArray *cases;
};

/* Counts the cases by their outcome for pair.pool. If the metric has no better direction, a lower
 * figure counts as a win. */
struct pair_score {
    guint wins, losses, ties, undecided, withheld;
    guint total;                      /* The sum of the five counts above. */
    guint slight_wins, slight_losses; /* The wins and losses that may be within the margin. */
};

struct pair_score pair_score(struct pool_pair pair);

/* Appends a sentence such as "jdk8 is better than jdk6 in 2 of 10 cases, and worse in 1." Adds
 * nothing if the pools never differ. */
void sentence_score(GString *text, struct pool_pair pair);
/* Describes the `most` largest differences in each direction, with any likely cause. An example is
 * "On empty tasks, jdk8 takes 9.3 times as long as steal." */
void sentence_differences(GString *text, struct pool_pair pair, guint most);
/* Says how much the pool differs from its baseline on one case. Adds nothing if they do not
 * differ. */
void sentence_against_baseline(GString *text, const struct analysis *analysis,
                               const struct compared_pool *pool);
/* Says in which cases the two pools tie, are undecided or cannot be compared. */
void sentence_rest(GString *text, struct pool_pair pair);
/* States the ratio of the two pools on one case, with its interval, whatever the verdict is. */
void sentence_measured(GString *text, struct pool_pair pair, const struct compared_case *each);
/* Appends a sentence such as "Of the 6 cases of this kind, jdk8 is better in 4 and they tie in 2."
 * Adds nothing for a single case. */
void sentence_range(GString *text, struct pool_pair pair);

/* Appends a sentence such as "On empty tasks, steal leads, and the others take 8.8 to 9.3 times as
 * long." `place` opens the sentence. If `spotlight` names a pool that is behind, only that pool's
 * ratio is given. */
void sentence_ranking(GString *text, const char *place, const struct ranking *ranking,
                      const char *spotlight);
/* Appends a clause such as "at 35% load, steal uses 1.4 times the CPU time of jdk8", which compares
 * a ranked pool with the leader. */
void sentence_behind_leader(GString *text, const struct analysis *analysis,
                            const struct ranking *ranking, const char *label);
/* Says from what task size a new thread costs as little as this pool, if that is known. */
void sentence_creation(GString *text, const struct task_sizes *sizes);

#endif
