/* A setting that a user can give by name. Each is declared once, as a row of a table; parsing,
 * validation, help and the result file all come from that row. */
#ifndef POOLS_KEY_H
#define POOLS_KEY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How the text is read, and the C type of the field that receives it. */
enum key_type {
    KEY_COUNT,        /* int */
    KEY_BYTES,        /* size_t */
    KEY_DURATION,     /* int64_t, in nanoseconds */
    KEY_DISTRIBUTION, /* struct key_distribution */
    KEY_RATE,         /* double, per second */
    KEY_PERCENT,      /* double, as a fraction */
    KEY_SWITCH,       /* bool */
    KEY_CHOICE,       /* an enum: the index into choices */
    KEY_TEXT,         /* char * */
    KEY_FACTOR,       /* double */
};

enum key_shape { KEY_CONSTANT, KEY_EXPONENTIAL, KEY_UNIFORM, KEY_LOGNORMAL, KEY_MIX };

enum { KEY_MAX_CLASSES = 8, KEY_CLASS_NAME_SIZE = 24 };

/* A single distribution: any shape except KEY_MIX. */
struct key_law {
    enum key_shape shape;
    double mean_ns, half_width_ns, sigma;
};

struct key_class {
    char name[KEY_CLASS_NAME_SIZE];
    double share; /* Of the tasks, from 0 to 1. */
    struct key_law law;
};

/* A duration that may vary from task to task. */
struct key_distribution {
    enum key_shape shape;
    double mean_ns;
    double half_width_ns; /* KEY_UNIFORM only. */
    double sigma;         /* KEY_LOGNORMAL only: the standard deviation of the logarithm. */
    int class_count;      /* 0 unless KEY_MIX. */
    struct key_class classes[KEY_MAX_CLASSES];
};

/* A table ends with a row whose name is NULL. */
struct key {
    const char *name;
    enum key_type type;
    size_t offset;              /* Of the field, in the struct that the table describes. */
    const char *fallback;       /* The default, as typed; NULL if it depends on other keys. */
    double min, max;            /* Inclusive limits of a numeric key, in the field's unit. */
    const char *const *choices; /* KEY_CHOICE only; ends with NULL. */
    const char *help;
};

#ifdef __cplusplus
}
#endif

#endif
