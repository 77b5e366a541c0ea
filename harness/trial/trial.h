/* What happens inside the process of one trial. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include "harness/catalog/catalog.h"
#include "harness/trial/threads.h"
#include "workloads/runtime/workload.h"

/* Sent as it lies in memory, since both ends are this program. The setting's pointers are not
 * valid on arrival, and the names stand in for them. */
struct trial_request {
    struct pool_address pool;
    char workload[64];
    struct workload_setting setting;
    int64_t operations; /* 0 to calibrate. */
    double steps_per_us;
    uint64_t seed;
    bool producers_alone;
    enum trial_purpose { TRIAL_TIMING, TRIAL_COUNTING, TRIAL_WATCHING } purpose;
    struct seating seating;
};

/* The longest that Google Benchmark is asked to spend on finding a count; a longer trial scales
 * the count up. */
enum { LONGEST_CALIBRATION_NS = 100000000 };

#define LONGEST_JIT_WARM_UP_NS INT64_C(4000000000)

/* The reply has "status" and "reason" after a failure. Otherwise it has "operations" after a
 * calibration; "explanation" after counting; "timeline" after watching; or "row", "histograms" and
 * "busy_ns" (warm-up and timed part) after a timed one. After a deadlock it sends the reply itself,
 * and ends the process. */
json_object *trial_run(struct trial_request *request);

#endif
