/* The one writer of sentences that say who wins. The answer, the findings and the figures' captions
 * all come from here. Each function appends whole sentences to `text`. */
#ifndef RESULTS_EXPLAIN_SENTENCES_H
#define RESULTS_EXPLAIN_SENTENCES_H

#include "results/analysis/analysis.h"

/* A comparison of two pools over several cases. */
struct duel {
    const struct analysis *analysis;
    const char *pool, *rival;
    const GPtrArray *cases; /* Of struct compared_case. A case that lacks either pool is skipped. */
};

/* Counts the cases by their outcome for duel.pool. If the metric has no better direction, a lower
 * figure counts as a win. */
struct duel_score {
    guint wins, losses, ties, undecided, withheld;
};

struct duel_score duel_score(struct duel duel);

/* "jdk8 is better than jdk6 in 2 of 10 cases, and worse in 1." Nothing if they never differ. */
void sentence_score(GString *text, struct duel duel);
/* "On empty tasks, jdk8 takes 9.3 times as long as steal.", with any likely cause, for the `most`
 * largest differences each way. */
void sentence_differences(GString *text, struct duel duel, guint most);
/* Writes such a sentence for one pool on one case, if it differs from its baseline. */
void sentence_against_baseline(GString *text, const struct analysis *analysis,
                               const struct compared_pool *pool);
/* Says in which cases the two pools tie, are undecided or cannot be compared. */
void sentence_rest(GString *text, struct duel duel);
/* The ratio of the two on one case, with its interval, whatever the verdict is. */
void sentence_measured(GString *text, struct duel duel, const struct compared_case *each);
/* "Over all 6 such cases, jdk8 is better in 4, and they tie in 2." Nothing for a single case. */
void sentence_range(GString *text, struct duel duel);

/* "On empty tasks, steal leads, and the others take 8.8 to 9.3 times as long." `place` opens the
 * sentence. If `spotlight` names a pool that is behind, only its distance is given. */
void sentence_ranking(GString *text, const char *place, const struct ranking *ranking,
                      const char *spotlight);
/* "The likely cause: ...", if the ranking's one case shows why this pool is behind the leader. */
void sentence_cause(GString *text, const struct ranking *ranking, const char *label);
/* "But at 35% load, steal uses 1.4 times the CPU time of jdk8.", from a ranking by a cost. */
void sentence_price(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label);
/* "One doubt remains: ...", for a pool that looks behind but is not shown to be. */
void sentence_doubt(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label);
/* Says from what task size a new thread costs as little as this pool, if that is known. */
void sentence_creation(GString *text, const struct task_sizes *sizes);

#endif
