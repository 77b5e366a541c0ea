/* What one timed trial measured. */
#ifndef RESULTS_MODEL_ROW_H
#define RESULTS_MODEL_ROW_H

#include "results/model/details.h"
#include "results/model/metrics.h"

struct row {
    int round;
    struct facts figures;    /* By metric. */
    struct facts histograms; /* From a name such as "wait" to its base64. */
    /* The CPUs that each thread was allowed, such as "0-3,8". */
    GStrv producer_cpus, worker_cpus;
};

void row_clear(struct row *row);

#endif
