/* A key is a setting that a user can give by name. Each key is declared once, as a row of a table;
 * parsing, validation, help and the result file all come from that row. */
#ifndef POOLS_KEY_H
#define POOLS_KEY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A key's type decides how its text is parsed. The comment beside each type gives the C type of the
 * field that receives the value. */
enum key_type {
    KEY_COUNT,        /* The field is an int. */
    KEY_BYTES,        /* The field is a size_t. */
    KEY_DURATION,     /* The field is an int64_t, in nanoseconds. */
    KEY_DISTRIBUTION, /* The field is a struct key_distribution. */
    KEY_RATE,         /* The field is a double, in events per second. */
    KEY_PERCENT,      /* The field is a double that holds a fraction. */
    KEY_SWITCH,       /* The field is a bool. */
    KEY_CHOICE,       /* The field is an enum that indexes `choices`. */
    KEY_TEXT,         /* The field is a char *. */
    KEY_FACTOR,       /* The field is a double. */
};

enum key_shape { KEY_CONSTANT, KEY_EXPONENTIAL, KEY_UNIFORM, KEY_LOGNORMAL, KEY_MIX };

enum { KEY_MAX_CLASSES = 8, KEY_CLASS_NAME_SIZE = 24 };

/* One distribution of durations. Its shape may be anything except KEY_MIX. */
struct key_law {
    enum key_shape shape;
    double mean_ns, half_width_ns, sigma;
};

struct key_class {
    char name[KEY_CLASS_NAME_SIZE];
    double share; /* The fraction of tasks that are in this class, from 0 to 1. */
    struct key_law law;
};

/* A duration that may vary from task to task. */
struct key_distribution {
    enum key_shape shape;
    double mean_ns;
    double half_width_ns; /* Only KEY_UNIFORM uses this. */
    /* The standard deviation of the logarithm. Only KEY_LOGNORMAL uses this. */
    double sigma;
    int class_count; /* The count is 0 unless the shape is KEY_MIX. */
    struct key_class classes[KEY_MAX_CLASSES];
};

/* One row of a table of keys. A table ends with a row whose name is NULL. */
struct key {
    const char *name;
    enum key_type type;
    /* The offset of the key's field in the struct that the table describes. */
    size_t offset;
    /* The default, as a user would type it. It is NULL if the key has no fixed default. */
    const char *fallback;
    double min, max;            /* Inclusive limits of a numeric key, in the field's unit. */
    const char *const *choices; /* The valid words of a KEY_CHOICE key, ending with NULL. */
    const char *help;
};

#ifdef __cplusplus
}
#endif

#endif
