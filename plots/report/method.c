/* Writes the report's summary of how results are measured and judged. */
#include "plots/report/parts.h"

void report_add_method(struct report *report)
{
    g_autofree char *confidence = g_strdup_printf("%g%%", 100 * (1 - VERDICT_RISK));
    g_autofree char *margin = g_strdup_printf("%g%%", 100 * source_margin(report->source));
    html_add(
        report->html,
        "<section id=method>\n<h2>Method</h2>\n<ul>\n"
        "<li>A <em>case</em> is one workload with one value of each key. A <em>trial</em> runs one "
        "pool on one case in a process of its own, after a warm-up. A <em>round</em> is one trial "
        "of each pool that is still being compared.</li>\n"
        "<li>Every pool runs at least one <em>long</em> trial, which lasts for the whole "
        "<em>horizon</em>. Short trials add precision, and count only while the long ones agree "
        "with them. A percentile is that of all the long trials' tasks together.</li>\n"
        "<li>Time is wall time until the last task has finished. Every trial proves, by count and "
        "checksum, that its tasks ran. A pool that fails has no figures for that case.</li>\n"
        "<li><code>work</code> is a fixed amount of computation, calibrated once for the run. "
        "Open-loop latency counts from a task's intended arrival.</li>\n"
        "<li>A ratio is the median, over the rounds, of the pool over the baseline in the same "
        "round. Its interval has %s confidence, corrected for the number of pools in the case and "
        "for stopping early.</li>\n"
        "<li>A pool is <em>tied</em>, or equivalent, if the whole interval is within the margin, "
        "which is %s either way. Otherwise it is <em>better</em> or <em>worse</em> if the interval "
        "excludes 1, "
        "and else <em>inconclusive</em>. It is also inconclusive where a pool would win or tie by "
        "rejecting tasks, or by leaving them to its submitter unasked.</li>\n"
        "<li>The intervals cover the noise within a run. They do not cover another machine, or the "
        "same one on another day.</li>\n</ul>\n</section>\n",
        confidence, margin);
}
