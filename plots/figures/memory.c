/* The memory that tasks touch, and the memory that they take while they wait. */
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    static const struct pool_column columns[] = {
        {{"Peak memory", UNIT_BYTES}, METRIC_PEAK_RSS_BYTES, NULL},
        {{0}, NULL, NULL},
    };
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (each->first->traits.topic == TOPIC_MEMORY)
            pool_columns_add(charts, figure->title, source, each, columns);
    }
}

const struct figure figure_queue_memory = {
    .name = "queue-memory",
    .title = "Bytes for each queued task",
    .needs = "--workload queued",
    .reading = "Left is better. Multiply by the longest queue that you expect.",
    .build = build,
};

const struct figure figure_working_set = {
    .name = "working-set",
    .title = "Time against a task's working set",
    .needs = "--workload pingpong --sweep memory=caches",
    .reading = "Lower is better. A pool that keeps a task near its data gains while that fits in a "
               "core's own cache.",
    .x = {"Working set", UNIT_BYTES},
    .query = {.key = "memory", .skip_zero = true},
    .fill = sweep_add_headline,
};
