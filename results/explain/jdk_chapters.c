#include "results/explain/jdk_chapters.h"

#include "results/base/units.h"
#include "results/explain/questions/questions.h"
#include "results/explain/timeline_sentences.h"

#include <math.h>

enum subject { GROWTH, REJECTION, RETIRING, SHUTDOWN, FUTURES, STEADY, BURST, SUBJECTS };

static const struct chapter outlines[SUBJECTS] = {
    [GROWTH] = {"growth", "Starting threads",
                "Both designs take mainLock once for each new thread. 1.6 starts the thread while "
                "it holds the lock, so other producers must wait. 1.8 reserves a place with a CAS "
                "on ctl, and starts the thread after it has let go.",
                .figures = {"lanes", "locks", "growth"}},
    [REJECTION] = {"rejecting", "Rejecting a task",
                   "1.6 takes mainLock to find out that it cannot add a thread, where 1.8 only "
                   "reads ctl. Under abort, 1.8 locks too, because the exception's message "
                   "describes the pool.",
                   .figures = {"lanes", "locks", "rejections"}},
    [RETIRING] = {"retiring", "Retiring idle threads",
                  "A 1.6 worker whose wait times out leaves without looking at the pool's size "
                  "again, so workers that time out together can all leave. A 1.8 worker leaves "
                  "only by a CAS on the count that it judged by, so the pool stops at core.",
                  .figures = {"lanes"}},
    [SHUTDOWN] = {"shutdown", "Shutting down",
                  "Both designs wake their idle workers under mainLock. A leaving 1.6 worker wakes "
                  "all the idle ones again, under the lock. A leaving 1.8 worker wakes only one.",
                  .figures = {"lanes", "locks"}},
    [FUTURES] = {"futures", "Waiting for a result",
                 "A 1.6 future has one state word and a queue of waiters. A 1.8 future has a "
                 "lock-free stack of waiters. In both, a caller whose result is not ready parks "
                 "until the worker wakes it.",
                 .figures = {"lanes"}},
    [STEADY] = {"steady", "A steady pool",
                "Once the pool has its core threads and the queue has room, neither design takes "
                "mainLock or changes the pool's state. Both only use the queue.",
                .figures = {"lanes"}},
    [BURST] = {"one-burst", "One burst, from core to rejection",
               "An executor first starts its core threads, and then queues tasks. Only when the "
               "queue is full does it start more threads, up to max, and after that it rejects.",
               .figures = {"lanes"}},
};

/* Returns the chapter that the pool's case belongs to, or SUBJECTS if there is none. */
static enum subject subject_of(const struct compared_pool *pool)
{
    const struct traits *traits = &pool->owner->traits;
    const struct setup *setup = &pool->result->setup;
    const char *phase = facts_text(&pool->result->settings.params, "phase");
    if (traits->topic == TOPIC_CREATION)
        return g_strcmp0(phase, "grow") == 0       ? GROWTH
               : g_strcmp0(phase, "shutdown") == 0 ? SHUTDOWN
                                                   : SUBJECTS;
    bool passes_core = result_pool_median(pool->result, METRIC_THREADS_PEAK) > setup->core;
    if (traits->paced && !traits->times_tasks && passes_core) {
        if (pool->shares.rejected > 0 && !setup->handoff)
            return setup->threads_first ? SUBJECTS : BURST;
        return setup->keepalive_ns < setup->gap_ns && !setup->core_timeout ? RETIRING : SUBJECTS;
    }
    if (traits->topic == TOPIC_THROUGHPUT)
        return setup->core == setup->max && setup->unbounded ? STEADY : SUBJECTS;
    return traits->topic == TOPIC_REJECTION ? REJECTION
           : traits->topic == TOPIC_FUTURES ? FUTURES
                                            : SUBJECTS;
}

/* Scores how well a case illustrates its chapter. Under steady load the designs should tie, so a
 * tie scores highest. Other chapters prefer a clear difference with two producers, the fewest that
 * can contend. */
static double illustration_score(struct pool_pair pair, const struct compared_case *each,
                                 enum subject subject)
{
    const struct compared_pool *pool = compared_case_find(each, pair.pool);
    struct verdict verdict =
        compared_case_verdict(each, pool, compared_case_find(each, pair.rival));
    if (subject == STEADY)
        return verdict.kind == VERDICT_EQUIVALENT;
    double distance = fabs(log(verdict.ratio)), producers = pool->result->setup.producers;
    return 4 * verdict_differs(verdict) + 2 * (producers == 2) + distance / (1 + distance);
}

static void add_lock_times(GString *text, const struct compared_pool *pool,
                           const struct compared_pool *rival)
{
    double ours = result_pool_median(pool->result, METRIC_MAIN_LOCK_HELD_NS);
    double theirs = result_pool_median(rival->result, METRIC_MAIN_LOCK_HELD_NS);
    g_autofree char *own = units_duration(ours), *other = units_duration(theirs);
    if (ours > 0 && theirs > 0 && !strstr(text->str, "holds mainLock"))
        g_string_append_printf(text, " %s holds mainLock for %s per %s, and %s for %s.",
                               rival->label, other, pool->owner->traits.unit, pool->label, own);
}

static char *describe(struct pool_pair pair, const struct compared_case *shown,
                      enum subject subject)
{
    GString *text = g_string_new(NULL);
    if (subject == BURST) {
        for (size_t i = 0; i < shown->pool_count; i++)
            timeline_describe_excerpt(text, &shown->pools[i]);
        return g_string_free(text, FALSE);
    }
    const struct compared_pool *pool = compared_case_find(shown, pair.pool);
    const struct compared_pool *rival = compared_case_find(shown, pair.rival);
    sentence_measured(text, pair, shown);
    if (subject == GROWTH || subject == SHUTDOWN)
        add_lock_times(text, pool, rival);
    if (subject == RETIRING) {
        timeline_describe_trial(text, rival);
        timeline_describe_trial(text, pool);
    }
    sentence_range(text, pair);
    return g_string_free(text, FALSE);
}

static bool is_recorded(const struct compared_pool *pool)
{
    return pool && pool->value.count && pool->result->explained.window.events;
}

static void clear_chapter(void *chapter)
{
    g_free(((struct chapter *)chapter)->measured);
}

GArray *jdk_chapters_write(const struct analysis *analysis)
{
    GArray *chapters = g_array_new(FALSE, FALSE, sizeof(struct chapter));
    g_array_set_clear_func(chapters, clear_chapter);
    for (enum subject subject = 0; subject < SUBJECTS && !analysis->metric && !analysis->old;
         subject++) {
        g_autoptr(GPtrArray) cases = g_ptr_array_new();
        struct pool_pair pair = questions_jdk_pair(analysis, cases);
        struct chapter chapter = outlines[subject];
        for (size_t i = 0; pair.pool && pair.rival && i < analysis->case_count; i++) {
            const struct compared_case *each = &analysis->cases[i];
            const struct compared_pool *pool = compared_case_find(each, pair.pool);
            if (!is_recorded(pool) || !is_recorded(compared_case_find(each, pair.rival)) ||
                subject_of(pool) != subject)
                continue;
            g_ptr_array_add(cases, (void *)each);
            if (!chapter.shown || illustration_score(pair, each, subject) >
                                      illustration_score(pair, chapter.shown, subject))
                chapter.shown = each;
        }
        if (!chapter.shown || !questions_have_same_settings(pair))
            continue;
        chapter.measured = describe(pair, chapter.shown, subject);
        g_array_append_val(chapters, chapter);
    }
    return chapters;
}
