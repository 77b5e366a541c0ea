/* A file format that can be recognized from its content. Each is defined in formats/, and listed in
 * trace_file.c. */
#ifndef WORKLOADS_TRACES_FORMAT_H
#define WORKLOADS_TRACES_FORMAT_H

#include "workloads/traces/input.h"
#include "workloads/traces/trace_builder.h"

struct trace_format {
    const char *name;
    /* Returns whether the input's first lines are in this format. */
    bool (*recognizes)(const struct input *input);
    /* Adds at least one task to the builder, and describes in builder->understood how the file was
     * read. */
    bool (*read)(struct input *input, struct trace_builder *builder, GError **error);
};

#endif
