/* Plots what each thread of each pool did during an excerpt of a recorded trial. */
#include "plots/draw/forms/lanes.h"
#include "plots/figures/figure.h"
#include "results/explain/timeline_sentences.h"

#include <math.h>

/* At most this many pools fit on a page. Further pools go in another chart. */
enum { MOST_POOLS = 4 };

static const struct event_window *window_of(const struct shown_pool *shown)
{
    return &shown->pool->result->explained.window;
}

static void add_chart(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      const struct source_case *each, const struct shown_pool *pools, guint count)
{
    double length_ns = 0;
    bool same_part = true;
    const char *first_part = facts_text(&window_of(pools)->about, "part");
    for (guint i = 0; i < count; i++) {
        const struct facts *about = &window_of(&pools[i])->about;
        length_ns = fmax(length_ns,
                         facts_number(about, "part_to_ns") - facts_number(about, "part_from_ns"));
        same_part &= g_str_equal(facts_text(about, "part"), first_part);
    }
    struct chart *chart = lanes_new(figure->title, length_ns);
    caption_name(chart, each->first, NULL, NULL);
    if (same_part)
        chart_add_note(chart, "It shows %s. The pools' rows may end at different times.",
                       first_part);
    for (const struct shown_pool *shown = pools; shown < pools + count; shown++) {
        if (!same_part)
            chart_add_note(chart, "For %s, it shows %s.", shown->label,
                           facts_text(&window_of(shown)->about, "part"));
        lanes_add(chart, shown->label, shown->file, window_of(shown));
        GString *text = g_string_new(NULL);
        timeline_describe_excerpt(text, shown->pool);
        finding_add_text(chart, source, shown->file, text);
        caption_add_machine(chart, source, shown->file);
    }
    g_ptr_array_add(charts, chart);
}

static bool has_events(const struct compared_pool *pool)
{
    return pool->result->explained.window.events;
}

static void add_case(GPtrArray *charts, const struct figure *figure, const struct source *source,
                     const struct source_case *each)
{
    g_autoptr(GArray) pools = source_shown_pools(source, each, has_events);
    for (guint i = 0; i < pools->len; i += MOST_POOLS)
        add_chart(charts, figure, source, each, shown_pool_at(pools, i),
                  MIN(MOST_POOLS, pools->len - i));
}

const struct figure figure_lanes = {
    .name = "lanes",
    .title = "What each thread did",
    .needs = "--workload lifecycle:phase=grow,producers=2 --sweep workers=8 --timeline",
    .reading = "Each row is a thread. Only one thread can hold mainLock at a time, so a long red "
               "bar in one row makes the other rows wait.",
    .add_case = add_case,
};
