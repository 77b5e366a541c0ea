#include "harness/plan/spec.h"

#include "harness/machine/placement.h"
#include "pools/pool.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "workloads/runtime/working_set.h"

#include <math.h>
#include <string.h>

/* This prefix keeps a regular expression from matching inside quotes or inside a distribution's
 * brackets. */
#define OUTSIDE_VALUES                                                                   \
    "(?:\"[^\"]*\"|(?i:exp|uniform|lognormal|mix)\\s*\\((?:[^()]++|\\([^()]*+\\))*+\\))" \
    "(*SKIP)(*FAIL)|"

/* Matches a count that depends on the machine, such as cpus, 2*cores, cpus/2 or 24+log2(cpus). */
#define CPUS_BOUND "(?:(\\d+)\\+)?(?:(\\d+)\\s*\\*)?(cpus|cores|log2\\(cpus\\))(?:/(\\d+))?"
#define BOUND "(?:" CPUS_BOUND "|\\d+)"

static bool check_text(const char *text, GError **error)
{
    if (strlen(text) > MAX_SPEC_BYTES)
        return input_error(error, "it is longer than the limit of %d bytes", MAX_SPEC_BYTES);
    if (!g_utf8_validate(text, -1, NULL))
        return input_error(error, "it is not UTF-8 text; retype it");
    bool quoted = false;
    for (const char *c = text; *c; c++) {
        if (g_ascii_iscntrl(*c))
            return input_error(error, "it holds a control character; remove that");
        quoted ^= *c == '"';
    }
    return !quoted || input_error(error, "a double quote is not closed; add the second");
}

char *spec_unquote(char *text)
{
    size_t length = strlen(g_strstrip(text));
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static GStrv split_at_commas(const char *text)
{
    return g_regex_split_simple(OUTSIDE_VALUES ",", text, 0, 0);
}

bool assignments_parse(GArray *assignments, const char *text, GError **error)
{
    g_auto(GStrv) pieces = split_at_commas(text);
    for (char **piece = pieces; *piece; piece++) {
        if (!*g_strstrip(*piece))
            continue;
        char *equals = strchr(*piece, '=');
        if (!equals && piece > pieces && strchr(text, '('))
            return input_error(error,
                               "'%.60s' is not key=value; check the brackets, and that the "
                               "distribution is exp, uniform, lognormal or mix. Put any other "
                               "value that holds a comma in double quotes",
                               *piece);
        if (!equals || equals == *piece)
            return input_error(error,
                               "'%.60s' is not key=value; put a value that holds a comma in "
                               "double quotes, and write decimals with a point",
                               *piece);
        *equals = '\0';
        if (assignments_get(assignments, g_strstrip(*piece)))
            return input_error(error, "'%.60s' is given twice; keep one", *piece);
        assignments_add(assignments, *piece, spec_unquote(equals + 1));
    }
    return true;
}

struct spec *spec_parse(const char *text, GError **error)
{
    if (!check_text(text, error))
        return NULL;
    struct spec *spec = g_new0(struct spec, 1);
    spec->text = g_strstrip(g_strdup(text));
    spec->assignments = assignments_new();
    /* A plug-in's path may itself hold colons. */
    const char *suffix = strstr(spec->text, ".so:");
    bool is_bare_path = g_str_has_suffix(spec->text, ".so") && !strchr(spec->text, '=');
    const char *colon = suffix         ? suffix + strlen(".so")
                        : is_bare_path ? strchr(spec->text, '\0')
                                       : strchrnul(spec->text, ':');
    spec->name = g_strstrip(g_strndup(spec->text, colon - spec->text));
    if (*colon && !assignments_parse(spec->assignments, colon + 1, error))
        g_clear_pointer(&spec, spec_free);
    return spec;
}

void spec_free(struct spec *spec)
{
    g_free(spec->text);
    g_free(spec->name);
    g_array_unref(spec->assignments);
    g_free(spec);
}

/* Returns the number that a group of CPUS_BOUND matched, or `absent` if the group matched
 * nothing. */
static double bound_part(const GMatchInfo *match, int group, double absent)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? g_ascii_strtod(text, NULL) : absent;
}

/* Returns the value of one end of a range, or 0 if the value is out of range. `text` must be in
 * lower case and match BOUND. */
static guint64 parse_bound(const char *text, const struct topology *topology)
{
    g_autoptr(GRegex) regex = g_regex_new(CPUS_BOUND, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double value = g_ascii_strtod(text, NULL);
    if (g_regex_match(regex, text, 0, &match)) {
        g_autofree char *unit = g_match_info_fetch(match, 3);
        double count = g_str_equal(unit, "cores")  ? topology_usable_cores(topology)
                       : g_str_equal(unit, "cpus") ? topology_usable_cpus(topology)
                                                   : floor(log2(topology_usable_cpus(topology)));
        double factor = bound_part(match, 2, 1);
        value = bound_part(match, 1, 0) + floor(factor * count / bound_part(match, 4, 1));
        value = factor > 0 ? MAX(1, value) : 0;
    }
    return value <= G_MAXINT32 ? (guint64)value : 0;
}

bool sweep_follows_machine(const char *text)
{
    return strcasestr(text, "cpus") || strcasestr(text, "cores");
}

bool sweep_refuse_range(const char *typed, GError **error)
{
    return input_error(error,
                       "'%.60s' is no range; write FROM..TO with rising whole numbers from 1, "
                       "cpus, cores, 2*cpus or cores/2, or list the values with commas",
                       typed);
}

const char *sweep_plain_key(const struct sweep *sweep)
{
    return sweep->key +
           (g_str_has_prefix(sweep->key, WORKLOAD_PREFIX) ? strlen(WORKLOAD_PREFIX) : 0);
}

static void add_value(struct sweep *sweep, char *value)
{
    if (g_ptr_array_find_with_equal_func(sweep->values, value, g_str_equal, NULL))
        g_free(value);
    else
        g_ptr_array_add(sweep->values, value);
}

bool sweep_key_is_size(const char *key)
{
    return g_strv_contains((const char *[]){"workers", "core", "max", NULL}, key);
}

void sweep_add_sizes(struct sweep *sweep, int from, int to, int most)
{
    double ratio = to - from < most ? 1 : pow((double)to / from, 1.0 / most);
    for (int size = from; size < to; size = MAX(size + 1, (int)(size * ratio)))
        add_value(sweep, g_strdup_printf("%d", size));
    add_value(sweep, g_strdup_printf("%d", to));
}

static void add_working_set(struct sweep *sweep, uint64_t bytes)
{
    unsigned kib = (unsigned)(MIN(bytes, LARGEST_WORKING_SET) >> 10);
    add_value(sweep, kib % 1024 ? g_strdup_printf("%uk", kib) : g_strdup_printf("%um", kib / 1024));
}

/* Adds a working set of half the size of each cache, which leaves room for other data. Then adds
 * one of twice the size of the largest cache. */
static bool add_cache_sizes(struct sweep *sweep, const struct topology *topology, GError **error)
{
    enum { LAST_LEVEL = 5 };
    uint64_t largest = 0;
    for (int level = 1; level <= LAST_LEVEL; level++) {
        uint64_t bytes = topology_cache_bytes(topology, level);
        if (bytes > largest)
            add_working_set(sweep, bytes / 2);
        largest = MAX(largest, bytes);
    }
    if (!largest)
        return input_error(error, "hwloc reports no caches here; list sizes, such as 16k,512k,8m");
    add_working_set(sweep, 2 * largest);
    return true;
}

/* Expands a range, a count of CPUs, "caches" or "placements". Any other value, or a quoted one, is
 * kept as typed. */
static bool add_values(struct sweep *sweep, char *typed, struct sweep_rules rules, GError **error)
{
    if (strcmp(sweep_plain_key(sweep), "memory") == 0 && g_ascii_strcasecmp(typed, "caches") == 0)
        return add_cache_sizes(sweep, rules.topology, error);
    bool is_pin = strcmp(sweep_plain_key(sweep), "pin") == 0;
    if (is_pin && g_ascii_strcasecmp(typed, "placements") == 0) {
        g_autoptr(GPtrArray) policies = placement_contrasts(rules.topology);
        for (guint i = 0; i < policies->len; i++)
            add_value(sweep, g_strdup(text_list_at(policies, i)));
        return true;
    }
    if (is_pin || strcmp(sweep_plain_key(sweep), "file") == 0 ||
        !g_regex_match_simple("^(?:" BOUND "\\s*\\.\\.\\s*" BOUND "|" CPUS_BOUND ")$", typed,
                              G_REGEX_CASELESS, 0)) {
        add_value(sweep, g_strdup(spec_unquote(typed)));
        return true;
    }
    g_autofree char *text = g_ascii_strdown(typed, -1);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    guint64 first = parse_bound(g_strstrip(ends[0]), rules.topology);
    guint64 last = ends[1] ? parse_bound(g_strstrip(ends[1]), rules.topology) : first;
    if (!first || !last || (first > last && !sweep_follows_machine(text)))
        return sweep_refuse_range(typed, error);
    if (rules.most_sizes && sweep_key_is_size(sweep->key) && last <= POOL_MAX_THREADS) {
        sweep_add_sizes(sweep, (int)first, (int)last, rules.most_sizes);
        return true;
    }
    for (guint64 value = first; value < last; value *= 2)
        add_value(sweep, g_strdup_printf("%" G_GUINT64_FORMAT, value));
    add_value(sweep, g_strdup_printf("%" G_GUINT64_FORMAT, last));
    return true;
}

static bool read_values(struct sweep *sweep, const char *text, struct sweep_rules rules,
                        GError **error)
{
    g_auto(GStrv) pieces = split_at_commas(text);
    for (char **piece = pieces; *piece; piece++) {
        if (*g_strstrip(*piece) && !add_values(sweep, *piece, rules, error))
            return false;
        if (sweep->values->len > MAX_SWEEP_VALUES)
            return input_error(error, "it has more than the limit of %d values; use fewer",
                               MAX_SWEEP_VALUES);
    }
    return sweep->values->len > 0 ||
           input_error(error, "'%.60s' has no values; write KEY=V1,V2,...", sweep->key);
}

struct sweep *sweep_new(const char *key)
{
    struct sweep *sweep = g_new(struct sweep, 1);
    *sweep = (struct sweep){g_strdup(key), g_ptr_array_new_with_free_func(g_free)};
    return sweep;
}

struct sweep *sweep_parse(const char *text, struct sweep_rules rules, GError **error)
{
    if (!check_text(text, error))
        return NULL;
    const char *equals = strchrnul(text, '=');
    g_autofree char *key = g_strstrip(g_ascii_strdown(text, equals - text));
    struct sweep *sweep = sweep_new(key);
    if (!read_values(sweep, *equals ? equals + 1 : "", rules, error))
        g_clear_pointer(&sweep, sweep_free);
    return sweep;
}

void sweep_free(struct sweep *sweep)
{
    g_free(sweep->key);
    g_ptr_array_unref(sweep->values);
    g_free(sweep);
}

static char *replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *spec_strip_comment(const char *text)
{
    return replace(OUTSIDE_VALUES "(^|\\s)[#;].*", text, "");
}

GStrv spec_split_list(const char *text, bool of_sweeps)
{
    /* Remove spaces around punctuation. ".." counts only between bounds, since it may start a
     * path. */
    g_autofree char *tight =
        replace(OUTSIDE_VALUES "(?i)(?|(?:(?<!\\s)\\s++)?([=:,])\\s*|(?<=\\d|cpus|cores)\\s*(\\.\\."
                               ")\\s*(?=\\d|cpus|cores))",
                text, "\\1");
    /* Among sweeps, a comma before KEY= starts a new sweep. Among specs, a comma starts a new spec
     * unless KEY= follows. */
    g_auto(GStrv) words = g_regex_split_simple(of_sweeps ? OUTSIDE_VALUES "[\\s;]+|,(?=[\\w.-]+=)"
                                                         : OUTSIDE_VALUES "[\\s;]+|,(?![\\w-]+=)",
                                               tight, 0, 0);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **word = words; *word; word++)
        if (**word)
            g_strv_builder_add(kept, *word);
    return g_strv_builder_end(kept);
}
