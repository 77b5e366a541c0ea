/* Reads the text form of Gatling's simulation.log. The fields before a request's times vary with
 * Gatling's version. */
#include "workloads/traces/format.h"
#include "workloads/traces/log.h"

static const struct log_pattern pattern = {
    "^REQUEST\\t.*?\\t(?<start_ms>\\d{13})\\t(?<end_ms>\\d{13})\\t(?:OK|KO)",
    "^(?:RUN|USER|GROUP|ERROR|ASSERTION)\\t",
    "Gatling log: arrival from a REQUEST's start, sleep until its end (the response time that the "
    "client saw)",
    .advice = "give the simulation.log of a run that sent requests, as Gatling wrote it",
};

static bool read_gatling(struct input *input, struct trace_builder *builder, GError **error)
{
    builder->subsecond_stamps = true;
    return pattern_read(input, &pattern, builder, error);
}

const struct trace_format format_gatling = {
    "gatling", .signature = "^(?:RUN|REQUEST)\\t.*\\t\\d{13}\\t", .read = read_gatling};
