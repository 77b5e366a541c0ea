#include "workloads/traces/formats/access_log.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/traces/pattern.h"

#define IN_QUOTES "(?:[^\"\\\\]++|\\\\.)*+\""
#define REQUEST_LINE "\"[A-Z]++ " IN_QUOTES
#define LOG_DATE "\\d\\d/\\w{3}/\\d{4}:[^\\]]++"
#define ISO_DATE "\\d{4}-[^\\]]++"

/* The Common Log Format from its date on, any further fields, and the last of those that looks like
 * the duration. A connection that was upgraded (101) holds no thread for as long as it lasts. */
#define COMMON(stamp, duration)                                  \
    "\\[" stamp "\\] ++" REQUEST_LINE " ++(?!101)\\d{3} ++\\S++" \
    "(?:\\s++(?>\"" IN_QUOTES "|\\S++))*\\s++" duration "(?!\\S)"
/* Failed handshakes and empty requests have no request line. The last is nginx's error log. */
#define COMMON_NO_REQUEST                                                                \
    "\\] ++(?:(?!" REQUEST_LINE ")\"|" REQUEST_LINE " ++(?:101|\\d{3} \\S++.* -\\s*$))|" \
    "^\\d{4}/\\d\\d/\\d\\d \\S+ \\[\\w+\\]"

#define OR_PATTERN ", or describe the lines with pattern="

/* Tomcat's %t is the start in some versions, and the end in others. A line is written at the end,
 * so a slow request's start lies behind the line above, while its end is level with it. Quick
 * requests do not tell, but for them it matters less than the stamps' resolution. */
static bool review_tomcat_stamps(struct reading *reading, GError **error)
{
    (void)error;
    const struct trace_task *all = (const struct trace_task *)reading->tasks->data;
    size_t behind = 0, level = 0;
    for (size_t i = 1; i < reading->tasks->len; i++) {
        behind += all[i].sleep_ns > NS_PER_S && all[i].arrival_ns < all[i - 1].arrival_ns;
        level += all[i].sleep_ns > NS_PER_S && all[i].arrival_ns == all[i - 1].arrival_ns;
    }
    reading->stamps_are_ends = level >= 20 && level > 10 * behind;
    if (reading->stamps_are_ends)
        g_string_append(reading->understood, "; the stamps mark the ends, and were moved back");
    return true;
}

/* Read as us, Tomcat 9's ms would size a pool a thousand times too small. No servlet container
 * answers a quarter of its requests in under 100 us. */
static bool review_tomcat(struct reading *reading, GError **error)
{
    const GArray *tasks = reading->tasks;
    size_t too_quick = 0;
    for (size_t i = 0; i < tasks->len; i++)
        too_quick += g_array_index(tasks, struct trace_task, i).sleep_ns < 100000;
    if (too_quick * 4 < tasks->len)
        return review_tomcat_stamps(reading, error);
    return input_error(error,
                       "%zu of %u requests would have taken under 100 us, so %%D seems to be in "
                       "ms, as before Tomcat 10; use log=tomcat9" OR_PATTERN,
                       too_quick, tasks->len);
}

static const struct preset {
    const char *name;
    struct log_pattern pattern;
    bool (*review)(struct reading *reading, GError **error); /* Of the tasks read. May be NULL. */
} presets[] = {
    {"nginx",
     {COMMON("(?<end>" LOG_DATE "|" ISO_DATE ")",
             "(?:rt=|request_time=)?(?<q>\"?)(?<sleep_s>\\d++\\.\\d{3})\\k<q>"),
      COMMON_NO_REQUEST,
      "nginx log: arrival from $time_local less $request_time, sleep from $request_time in s",
      "log=nginx needs the combined format with $request_time last; add that to "
      "log_format" OR_PATTERN},
     NULL},
    {"apache",
     {COMMON("(?<start>" LOG_DATE ")", "(?<sleep_us>\\d++)"), COMMON_NO_REQUEST,
      "Apache log: arrival from %t, sleep from %D in us",
      "log=apache needs the common or combined format with %D last; add that to "
      "LogFormat" OR_PATTERN},
     NULL},
    {"tomcat",
     {COMMON("(?<start>" LOG_DATE ")", "(?<sleep_us>\\d++)"), COMMON_NO_REQUEST,
      "Tomcat log: arrival from %t, sleep from %D in us (for Tomcat 9 and before, which "
      "write ms, use log=tomcat9)",
      "log=tomcat needs the common or combined format with %D last; add that to the "
      "valve" OR_PATTERN},
     review_tomcat},
    {"tomcat9",
     {COMMON("(?<start>" LOG_DATE ")", "(?<sleep_ms>\\d++)"), COMMON_NO_REQUEST,
      "Tomcat 9 log: arrival from %t, sleep from %D in ms",
      "log=tomcat9 needs the common or combined format with %D last; add that to the "
      "valve" OR_PATTERN},
     review_tomcat_stamps},
    /* The timers are TR/Tw/Tc/Tr/Ta. Tr is -1 if no server answered. */
    {"haproxy",
     {"\\[(?<start>" LOG_DATE ")\\] \\S++ \\S++ (?:-?\\d++/){3}(?<sleep_ms>\\d++)/\\+?\\d++ ",
      "haproxy(?:\\[\\d+\\])?: |:\\d+ \\[" LOG_DATE "\\] \\S+(?:: | \\S+ -?\\d+/)|"
      "^\\[(?:NOTICE|WARNING|ALERT)\\]|^Proxy ",
      "HAProxy log: arrival from the request's date, sleep from Tr in ms",
      "log=haproxy needs the format of 'option httplog'; set that" OR_PATTERN},
     NULL},
    /* After the status come the flags, Istio's details, two sizes and the duration. */
    {"envoy",
     {"\\[(?<start>" ISO_DATE ")\\] " REQUEST_LINE " (?!101)\\d++(?: (?:\"" IN_QUOTES
      "|[^\\s\\d]\\S*+))++ \\d++ \\d++ (?<sleep_ms>\\d++|-) ",
      "\\[" ISO_DATE "\\](?:\\[| \"- | " REQUEST_LINE " 101)",
      "Envoy log: arrival from START_TIME, sleep from DURATION in ms",
      "log=envoy needs Envoy's or Istio's default text format; use that" OR_PATTERN},
     NULL},
};

static const struct preset *find_preset(const char *log, GError **error)
{
    const char *names[G_N_ELEMENTS(presets) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        names[i] = presets[i].name;
    int index = suggest_choice("log", log, names, error);
    return index < 0 ? NULL : &presets[index];
}

bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct reading *reading, const char **format, GError **error)
{
    if (log && pattern)
        return input_error(error, "both log and pattern say how to read it; keep one");
    const struct preset own = {
        "pattern",
        {.request = pattern, .cure = "correct the pattern, or pipe in only the lines of requests"},
        NULL};
    const struct preset *preset = log ? find_preset(log, error) : &own;
    if (!preset)
        return false;
    *format = preset->name;
    return pattern_read(input, &preset->pattern, reading, error) &&
           (!preset->review || preset->review(reading, error));
}

char *access_log_suggest(const struct input *input)
{
    GString *keys = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        if (input_head_matches(input, presets[i].pattern.request))
            g_string_append_printf(keys, "%slog=%s", keys->len ? " or " : "", presets[i].name);
    if (keys->len == 0 && input_head_matches(input, LOG_DATE "\\] \""))
        g_string_append(keys, "the duration to the server's log format ($request_time or %D, "
                              "last), and then log=nginx, log=apache or log=tomcat");
    return g_string_free(keys, keys->len == 0);
}
