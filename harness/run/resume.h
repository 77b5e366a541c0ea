/* Decides whether a run on disk may be continued. */
#ifndef HARNESS_RUN_RESUME_H
#define HARNESS_RUN_RESUME_H

#include "harness/run/record.h"
#include "results/model/result_set.h"

enum resume_state {
    RESUME_NOTHING, /* The run died before it saved anything, or never began. */
    RESUME_UNFINISHED,
    RESUME_FINISHED,
};

struct resumed_run {
    enum resume_state state;
    struct result_set *set; /* The caller frees the set. */
    bool any_failed;        /* resume_adopt sets this flag. */
};

bool resume_find(const char *path, struct resumed_run *run, GError **error);

/* Returns the command line that began the run, split into words. */
GStrv resume_command(const struct resumed_run *run, const char *path, GError **error);

/* Adopts the saved run's calibration and limits. Also adopts its seed, unless the user gave one.
 * Refuses a different plan, machine, build or seed, since new trials could not be compared with the
 * saved trials. */
bool resume_adopt(struct resumed_run *run, const char *path, struct plan *plan,
                  const struct topology *topology, bool seed_given, struct run_basis *basis,
                  GError **error);
/* Gives more time to a finished run, and marks it unfinished. Call resume_adopt first. Nothing
 * changes on disk: the caller then reopens the file as a journal. */
void resume_extend(struct resumed_run *run, int64_t more_ns, struct plan *plan,
                   struct stopping_rule *rule);

#endif
