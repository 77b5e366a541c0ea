/* Decides whether a run on disk may be continued. */
#ifndef HARNESS_RUN_RESUME_H
#define HARNESS_RUN_RESUME_H

#include "harness/run/record.h"
#include "results/file/writer.h"

/* Both pointers are NULL if no run was saved. */
struct resumed_run {
    struct result_writer *writer; /* The writer holds the run's context and its lock. */
    struct result_set *set;       /* The saved trials. */
};

bool resume_open(const char *path, enum resume_mode mode, struct resumed_run *run, GError **error);
void resume_clear(struct resumed_run *run);
bool resume_is_finished(const struct resumed_run *run);
/* Returns whether exactly the pools that the suite expects to fail have failed. This decides a
 * finished run's exit status. */
bool resume_went_as_expected(const struct resumed_run *run, const struct plan *plan);

/* Returns the command line that began the run, split into words. */
GStrv resume_command(const struct resumed_run *run, const char *path, GError **error);

/* Adopts the saved run's calibration, limits and elapsed time. Also adopts its seed, unless the
 * user gave one. Refuses a different plan, machine, build or seed, since new trials could not be
 * compared with the saved trials. */
bool resume_adopt(struct resumed_run *run, const char *path, struct plan *plan,
                  const struct topology *topology, bool seed_given, struct run_basis *basis,
                  GError **error);
/* Adds more_ns to the budget of a finished run, in memory only. Call resume_adopt first, and
 * result_writer_reopen afterwards. */
void resume_extend(struct resumed_run *run, int64_t more_ns, struct plan *plan,
                   struct stopping_rule *rule);

#endif
