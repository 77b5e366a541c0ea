/* Reads logs whose format cannot be detected. The user names the format with the `log` or `pattern`
 * key. */
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/traces/format.h"
#include "workloads/traces/log.h"

#include <string.h>

/* These macros are pieces of regular expressions for the Common Log Format. Most web servers extend
 * the format with fields of the user's choice, and nothing in a line says which field is the
 * duration. IN_QUOTES matches what follows an opening quote. */
#define IN_QUOTES "(?:[^\"\\\\]++|\\\\.)*+\""
#define REQUEST_LINE "\"[A-Z]++ " IN_QUOTES
#define LOG_DATE "\\d\\d/\\w{3}/\\d{4}:[^\\]]++"
#define ISO_DATE "\\d{4}-[^\\]]++"
#define ANY_FIELD "(?>\"" IN_QUOTES "|\\S++)"

/* Matches from the date to the size. Upgraded connections (101) are left out, because they do not
 * hold a thread for their whole duration. */
#define COMMON_LOG(stamp) "\\[" stamp "\\] ++" REQUEST_LINE " ++(?!101)\\d{3} ++\\S++"

/* Matches any quoted fields that are not numbers, such as the referrer and the user agent, and then
 * the duration. Other fields are not allowed before the duration, because we could not tell which
 * of them is the real duration. */
#define THEN_ONLY(duration) \
    "(?:\\s++\"(?!\\d++(?:\\.\\d++)?\")" IN_QUOTES ")*+\\s++" duration "\\s*+$"
#define NGINX_SECONDS "(?<q>\"?)(?<sleep_s>\\d++\\.\\d{3})\\k<q>"
/* Matches lines to skip: those with no request line (such as failed handshakes), upgraded
 * connections, requests with no duration, and nginx's error log. */
#define COMMON_NO_REQUEST                           \
    "\\] ++(?:(?!" REQUEST_LINE ")\"|" REQUEST_LINE \
    " ++(?:101|\\d{3} ++\\S++" THEN_ONLY("-") "))|" \
                                              "^\\d{4}/\\d\\d/\\d\\d \\S+ \\[\\w+\\]"
/* These macros use lookaheads, because a JSON object's keys may come in any order. */
#define HAS(key, value) "(?=.*?\"" key "\":\\s*+" value ")"
#define LACKS(key, value) "(?!.*\"" key "\":\\s*+" value ")"

#define OR_PATTERN ", or describe the lines with pattern="
#define NEEDS_DURATION_LAST(log, setting)                                                          \
    "log=" log " needs the common or combined format with %D last and no other number before it; " \
    "add that to " setting OR_PATTERN

/* Computes the sleep for a request that the server never answered. HAProxy's timers are
 * TR/Tw/Tc/Tr/Ta, and Tr is -1 for such a request. The server was then busy for the total time Ta,
 * less the first three timers. */
static char *haproxy_timeout_sleep(const GMatchInfo *match)
{
    g_autofree char *timers = g_match_info_fetch_named(match, "timers");
    g_auto(GStrv) each = g_strsplit(timers, "/", -1);
    double total_ms = g_ascii_strtod(each[4], NULL);
    for (int i = 0; i < 3; i++)
        total_ms -= g_ascii_strtod(each[i], NULL);
    return g_strdup_printf("%.0f", MAX(total_ms, 0));
}

/* The known log layouts. A server that has several layouts has an entry for each. */
static const struct preset {
    const char *name;
    struct log_pattern pattern;
    /* Whether the date marks the "start" or the "end" of a request. This is NULL unless the log is
     * in the Common Log Format. */
    const char *stamp;
    /* This field and if_too_quick are copied to struct trace_builder, which explains them. */
    int64_t quickest_request_ns;
    const char *if_too_quick;
} presets[] = {
    {"nginx",
     {COMMON_LOG("(?<end>" LOG_DATE "|" ISO_DATE ")") "(?|(?:\\s++" ANY_FIELD
                                                      ")*?\\s++(?:rt|request_time)=" NGINX_SECONDS
                                                      "(?!\\S)|" THEN_ONLY(NGINX_SECONDS) ")",
      COMMON_NO_REQUEST,
      "nginx log: arrival from $time_local less $request_time, sleep from $request_time in s",
      .advice = "log=nginx needs the combined format with $request_time last and no other number "
                "before it, or rt=$request_time anywhere; add that to log_format" OR_PATTERN},
     .stamp = "end"},
    {"apache",
     {COMMON_LOG("(?<start>" LOG_DATE ")") THEN_ONLY("(?<sleep_us>\\d++)"), COMMON_NO_REQUEST,
      "Apache log: arrival from %t, sleep from %D in us",
      .advice = NEEDS_DURATION_LAST("apache", "LogFormat")},
     .stamp = "start",
     .if_too_quick =
         "the last field seems to be %T, whose whole seconds are too coarse; log %D in its place"},
    /* No servlet container answers in under 100 us, so quicker requests mean that the unit is
     * wrong. */
    {"tomcat",
     {COMMON_LOG("(?<end>" LOG_DATE ")") THEN_ONLY("(?<sleep_us>\\d++)"), COMMON_NO_REQUEST,
      "Tomcat log: arrival from %t less %D, sleep from %D in us (for Tomcat 9 and before, which "
      "write ms, use log=tomcat9)",
      .advice = NEEDS_DURATION_LAST("tomcat", "the valve")},
     .stamp = "end",
     .quickest_request_ns = 100000,
     .if_too_quick = "%D seems to be in ms, as before Tomcat 10; use log=tomcat9" OR_PATTERN},
    {"tomcat9",
     {COMMON_LOG("(?<end>" LOG_DATE ")") THEN_ONLY("(?<sleep_ms>\\d++)"), COMMON_NO_REQUEST,
      "Tomcat 9 log: arrival from %t less %D, sleep from %D in ms",
      .advice = NEEDS_DURATION_LAST("tomcat9", "the valve")},
     .stamp = "end"},
    /* HAProxy logs -1 for a timer before Tr if the request reached no server. The request pattern
     * excludes such lines. */
    {"haproxy",
     .pattern =
         {"\\[(?<start>" LOG_DATE
          ")\\] \\S++ \\S++ (?<timers>(?:\\d++/){3}(?:(?<sleep_ms>\\d++)|-1)/\\+?\\d++) (?!101)",
          "haproxy(?:\\[\\d+\\])?: |:\\d+ \\[" LOG_DATE "\\] \\S+(?:: | \\S+ -?\\d+/)|"
          "^\\[(?:NOTICE|WARNING|ALERT)\\]|^Proxy ",
          "HAProxy log: arrival from the request's date, sleep from Tr in ms, or from Ta less the "
          "earlier timers if the server never answered",
          "log=haproxy needs the format of 'option httplog'; set that" OR_PATTERN,
          .compute_sleep = haproxy_timeout_sleep}},
    /* In Envoy's log, the status is followed by the flags, Istio's details, two sizes and the
     * duration. */
    {"envoy",
     .pattern = {"\\[(?<start>" ISO_DATE ")\\] " REQUEST_LINE " (?!101)\\d++(?: (?:\"" IN_QUOTES
                 "|[^\\s\\d]\\S*+))++ \\d++ \\d++ (?<sleep_ms>\\d++|-) ",
                 "\\[" ISO_DATE "\\](?:\\[| \"- | " REQUEST_LINE " 101)|^\\d{4}-\\S++\\t\\w++\\t",
                 "Envoy log: arrival from START_TIME, sleep from DURATION in ms",
                 "log=envoy needs Envoy's or Istio's default text format; use that" OR_PATTERN,
                 .outbound =
                     "\" (?:outbound\\|\\S*+|PassthroughCluster\\S*+|BlackHoleCluster\\S*+) "}},
    /* In Traefik's log, the user agent is followed by a count of requests, the router and the
     * server. */
    {"traefik",
     .pattern = {COMMON_LOG("(?<start>" LOG_DATE ")") "(?: " ANY_FIELD "){2} \\d++(?: " ANY_FIELD
                                                      "){2} (?<sleep_ms>\\d++)ms\\s*+$",
                 COMMON_NO_REQUEST "|^time=\"|\\b(?:DBG|INF|WRN|ERR)\\b",
                 "Traefik log: arrival from the request's date, sleep from its duration in ms",
                 .advice =
                     "log=traefik needs Traefik's common or JSON format; use one" OR_PATTERN}},
    {"traefik",
     .pattern = {"^\\s*+\\{" LACKS("DownstreamStatus", "101") HAS("StartUTC", "\"(?<start>[^\"]++)")
                     HAS("Duration", "(?<sleep_ns>\\d++)"),
                 "^(?!.*\"Duration\":).*\"level\":|\"DownstreamStatus\":\\s*+101|^time=\"|\\b(?:"
                 "DBG|INF|WRN|ERR)\\b",
                 "Traefik log: arrival from StartUTC, sleep from Duration in ns",
                 .advice =
                     "log=traefik needs the fields StartUTC and Duration; keep them" OR_PATTERN}},
    /* Match only Caddy's access logger, because a failed request also appears in the error log with
     * its own duration. */
    {"caddy",
     .pattern = {"^\\s*+\\{" HAS("logger", "\"http\\.log\\.access") LACKS("status", "101") HAS(
                     "ts", "\"?(?<end_s>[^\",}]++)") HAS("duration", "\"?(?<sleep_s>[^\",}]++)"),
                 "^(?!.*\"http\\.log\\.access).*\"level\":|\"status\":\\s*+101",
                 "Caddy log: arrival from ts less duration, sleep from duration in s",
                 .advice = "log=caddy needs Caddy's JSON access log; use that" OR_PATTERN}},
    /* An ALB logs -1 for all three timers if the target never answered. It logs "-" as the target
     * if the request had none. */
    {"alb",
     .pattern = {"^(?:https?|h2|grpcs) (?<end>\\S++) \\S++ \\S++ \\S+:\\d++ \\S++ "
                 "(?:(?<sleep_s>\\d\\S*+)|-1) \\S++ (?!101)\\d{3}(?: " ANY_FIELD
                 "){12} (?<start>\\d{4}-\\S++)",
                 "^wss? \\d{4}-|^\\w++ \\d{4}-\\S++ \\S++ \\S++ (?:- |(?:\\S++ ){4}101 )",
                 "ALB log: arrival from request_creation_time, sleep from target_processing_time "
                 "in s, or until the response if the target never answered",
                 .advice = "log=alb needs the access log of an Application Load Balancer; give "
                           "that" OR_PATTERN}},
};

/* These pattern pieces hold no quote or comma, so that the user can paste them into a shell and
 * into a spec. */
#define PASTED_START "\\[(?<%s>[^]]+)\\] +\\x22[A-Z]+ .*?\\x22 +(?!101)\\d+ +\\S+"
#define PASTED_FIELD "(?: +(?>\\x22(?:\\\\.|[^\\x22])*\\x22|\\S+)){%d}"

enum { MOST_OFFERS = 8 };

/* If the field is a number, appends to `offers` a pattern that reads the field as the duration. If
 * the number has no unit, a decimal is taken as seconds and a whole number as microseconds, which
 * is what most servers mean. */
static bool offer(GString *offers, const char *field, int place, const char *stamp)
{
    g_autoptr(GRegex) number =
        g_regex_new("^(\\w+=)?(\"?)\\d+(\\.\\d+)?(ns|us|ms|s)?\\2$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(number, field, 0, &match))
        return false;
    g_autofree char *label = g_match_info_fetch(match, 1), *suffix = g_match_info_fetch(match, 4);
    const char *unit = suffix && *suffix ? suffix : strchr(field, '.') ? "s" : "us";
    g_string_append_printf(offers,
                           "%sfor %.40s as %s, give 'pattern=" PASTED_START PASTED_FIELD
                           " +%s%s(?<sleep_%s>[\\d.]+)'",
                           offers->len ? "; " : "", field, unit, stamp, place, label ? label : "",
                           strchr(field, '"') ? "\\x22" : "", unit);
    return true;
}

static char *offer_fields(const char *rest, const char *stamp)
{
    GString *offers = g_string_new(NULL);
    g_autoptr(GRegex) any_field = g_regex_new(ANY_FIELD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(any_field, rest, 0, &match);
    for (int place = 0, count = 0; g_match_info_matches(match) && count < MOST_OFFERS; place++) {
        g_autofree char *field = g_match_info_fetch(match, 0);
        count += offer(offers, field, place, stamp);
        g_match_info_next(match, NULL);
    }
    return g_string_free(offers, FALSE);
}

/* Finds a request among the input's first lines, and suggests a pattern= for each field that could
 * be its duration. `stamp` is "start" or "end". Returns NULL if the input is not in the Common Log
 * Format, and an empty string if no field fits. Free the result with g_free. */
static char *offer_patterns(const struct input *input, const char *stamp)
{
    g_autoptr(GRegex) start =
        g_regex_new(COMMON_LOG("(?:" LOG_DATE "|" ISO_DATE ")"), G_REGEX_RAW, 0, NULL);
    char *most = NULL;
    /* Try every line, since a request that no upstream served has dashes for some of its times. */
    for (char **line = input->head; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end = 0;
        if (!g_regex_match(start, *line, 0, &match) ||
            !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;
        g_autofree char *offers = offer_fields(*line + end, stamp);
        /* Prefer the line that yields the most patterns. The margin stops a line from winning only
         * because its numbers are longer. */
        if (!most || strlen(offers) > strlen(most) + strlen(PASTED_START)) {
            g_free(most);
            most = g_steal_pointer(&offers);
        }
    }
    return most;
}

/* Returns the preset named `log` whose layout fits the input. If none fits, returns the first
 * preset with that name. */
static const struct preset *find_preset(const struct input *input, const char *log, GError **error)
{
    const char *names[G_N_ELEMENTS(presets) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(presets); i++)
        if (!g_strv_contains(names, presets[i].name))
            names[count++] = presets[i].name;
    int index = suggest_choice("log", log, names, error);
    const struct preset *found = NULL;
    for (size_t i = 0; index >= 0 && i < G_N_ELEMENTS(presets); i++)
        if (strcmp(presets[i].name, names[index]) == 0 &&
            (!found || input_head_matches(input, presets[i].pattern.request)))
            found = &presets[i];
    return found;
}

/* Lists the log= values whose layouts fit the input, other than `except`. */
static GString *fitting_keys(const struct input *input, const struct preset *except)
{
    GString *keys = g_string_new(NULL);
    for (const struct preset *preset = presets; preset < presets + G_N_ELEMENTS(presets); preset++)
        if (preset != except && input_head_matches(input, preset->pattern.request))
            g_string_append_printf(keys, "%slog=%s", keys->len ? " or " : "", preset->name);
    return keys;
}

static char *advice_for(const struct input *input, const struct preset *preset)
{
    g_autoptr(GString) keys = fitting_keys(input, preset);
    if (keys->len && !input_head_matches(input, preset->pattern.request))
        return g_strdup_printf("the lines have the layout of %s. Otherwise, %s", keys->str,
                               preset->pattern.advice);
    g_autofree char *offers = preset->stamp ? offer_patterns(input, preset->stamp) : NULL;
    return offers && *offers ? g_strdup_printf("%s. If one of these fields is the duration: %s",
                                               preset->pattern.advice, offers)
                             : g_strdup(preset->pattern.advice);
}

bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct trace_builder *builder, const char **format, GError **error)
{
    if (log && pattern)
        return input_error(error, "both log and pattern say how to read it; keep one");
    if (pattern) {
        *format = "pattern";
        return pattern_read(input, &(struct log_pattern){pattern, .advice = "correct the pattern"},
                            builder, error);
    }
    const struct preset *preset = find_preset(input, log, error);
    if (!preset)
        return false;
    *format = preset->name;
    builder->quickest_request_ns = preset->quickest_request_ns;
    builder->if_too_quick = preset->if_too_quick;
    g_autofree char *advice = advice_for(input, preset);
    struct log_pattern layout = preset->pattern;
    layout.advice = advice;
    return pattern_read(input, &layout, builder, error);
}

char *access_log_suggest(const struct input *input)
{
    g_autoptr(GString) keys = fitting_keys(input, NULL);
    if (keys->len)
        return g_strconcat("add ", keys->str, NULL);
    g_autofree char *offers = offer_patterns(input, "end");
    if (offers && *offers)
        return g_strdup_printf("if one of these fields is the duration: %s. For Apache, whose date "
                               "marks the start, change <end> to <start>",
                               offers);
    return offers ? g_strdup("add the duration to the server's log format ($request_time or %D, "
                             "last), and then log=nginx, log=apache or log=tomcat")
                  : NULL;
}
