/* Writes every sentence that says which pool wins, for the answer, the findings and the captions.
 * Each function appends whole sentences to `text`. */
#ifndef RESULTS_EXPLAIN_VERDICT_SENTENCES_H
#define RESULTS_EXPLAIN_VERDICT_SENTENCES_H

#include "results/analysis/analysis.h"

/* A comparison of two pools over several cases. */
struct duel {
    const struct analysis *analysis;
    const char *pool, *rival;
    /* Each element is a struct compared_case. A case that lacks either pool is skipped. */
    const GPtrArray *cases;
};

/* Counts the cases by their outcome for duel.pool. If the metric has no better direction, a lower
 * figure counts as a win. */
struct duel_score {
    guint wins, losses, ties, undecided, withheld;
    guint slight_wins, slight_losses; /* The wins and losses that may be within the margin. */
};

struct duel_score duel_score(struct duel duel);

/* Appends a sentence such as "jdk8 is better than jdk6 in 2 of 10 cases, and worse in 1." Adds
 * nothing if the pools never differ. */
void sentence_score(GString *text, struct duel duel);
/* Describes the `most` largest differences in each direction, with any likely cause. An example is
 * "On empty tasks, jdk8 takes 9.3 times as long as steal." */
void sentence_differences(GString *text, struct duel duel, guint most);
/* Says how much the pool differs from its baseline on one case. Adds nothing if they do not
 * differ. */
void sentence_against_baseline(GString *text, const struct analysis *analysis,
                               const struct compared_pool *pool);
/* Says in which cases the two pools tie, are undecided or cannot be compared. */
void sentence_rest(GString *text, struct duel duel);
/* States the ratio of the two pools on one case, with its interval, whatever the verdict is. */
void sentence_measured(GString *text, struct duel duel, const struct compared_case *each);
/* Appends a sentence such as "Over all 6 such cases, jdk8 is better in 4, and they tie in 2." Adds
 * nothing for a single case. */
void sentence_range(GString *text, struct duel duel);

/* Appends a sentence such as "On empty tasks, steal leads, and the others take 8.8 to 9.3 times as
 * long." `place` opens the sentence. If `spotlight` names a pool that is behind, only that pool's
 * ratio is given. */
void sentence_ranking(GString *text, const char *place, const struct ranking *ranking,
                      const char *spotlight);
/* Appends "The likely cause: ..." if the counted events suggest why this pool is behind the
 * leader. */
void sentence_cause(GString *text, const struct ranking *ranking, const char *label);
/* Appends a sentence such as "But at 35% load, steal uses 1.4 times the CPU time of jdk8." The
 * ranking must be by CPU time or memory. */
void sentence_price(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label);
/* Appends "One doubt remains: ..." for a pool that seems to be behind but is still undecided. */
void sentence_doubt(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label);
/* Says from what task size a new thread costs as little as this pool, if that is known. */
void sentence_creation(GString *text, const struct task_sizes *sizes);

#endif
