/* A row holds the measurements of one timed trial. */
#ifndef RESULTS_MODEL_ROW_H
#define RESULTS_MODEL_ROW_H

#include "results/model/details.h"
#include "results/model/metrics.h"

struct row {
    int round;
    struct facts figures;    /* Maps each metric's name to its value. */
    struct facts histograms; /* Maps a name such as "wait" to its histogram in base64. */
    /* Each string lists the CPUs on which one thread was allowed to run, such as "0-3,8". */
    GStrv producer_cpus, worker_cpus;
};

void row_clear(struct row *row);

#endif
