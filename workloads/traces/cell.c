#include "workloads/traces/cell.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NOT_A_TIME "is not a time; write a number such as 1.5 or 1.5ms, or delete the row"
#define NOT_A_DATE                                                                      \
    "is no ISO 8601 time; write year, month, day and the time with its seconds, as in " \
    "2024-03-01T09:30:00.250Z"
#define GROUPED "has thousands separators; save the numbers without them"
#define TOO_LARGE "is more than 292 years; check the unit"

__extension__ typedef unsigned __int128 wide;

const char *const cell_form_names[] = {[CELL_NUMBER] = "a number",
                                       [CELL_CLOCK] = "a time of day",
                                       [CELL_LOCAL_DATE] = "an ISO 8601 time without a zone",
                                       [CELL_ZONED_DATE] = "an ISO 8601 time with a zone"};

static bool is_mark(char c)
{
    return c == '.' || c == ',';
}

/* Skips spaces, including the no-break spaces that spreadsheets write. */
static const char *skip_spaces(const char *text)
{
    for (;;) {
        if (*text == ' ')
            text++;
        else if (strncmp(text, "\u00a0", 2) == 0)
            text += 2;
        else if (strncmp(text, "\u202f", 3) == 0)
            text += 3;
        else
            return text;
    }
}

/* The number's value is digits * 10^exponent. */
struct decimal {
    wide digits;
    long exponent;
};

/* Appends the digits at *text to the number, and returns how many were read. Only the first 24
 * digits are kept. If the time fits in 64 bits, the later digits are worth less than a
 * nanosecond. */
static size_t take_digits(const char **text, struct decimal *number, bool fraction)
{
    const wide full = (wide)100000000000 * 1000000000000;
    size_t count = 0;
    for (; g_ascii_isdigit(**text); ++*text, count++) {
        if (number->digits < full) {
            number->digits = number->digits * 10 + (wide)(**text - '0');
            number->exponent -= fraction;
        } else {
            number->exponent += !fraction;
        }
    }
    return count;
}

/* Converts the number to the nearest nanosecond. Returns false if the result does not fit. */
static bool decimal_to_ns(struct decimal number, int64_t unit_ns, int64_t *ns)
{
    wide value = number.exponent < -38 ? 0 : number.digits * (wide)unit_ns;
    for (; number.exponent > 0 && value > 0 && value <= INT64_MAX; number.exponent--)
        value *= 10;
    if (number.exponent < 0 && value > 0) {
        wide divisor = 1;
        for (; number.exponent < 0; number.exponent++)
            divisor *= 10;
        value = (value + divisor / 2) / divisor;
    }
    *ns = (int64_t)value;
    return value <= INT64_MAX;
}

static const char *read_number(const char *text, const struct duration_unit *unit,
                               struct cell *cell)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    bool leading_zero = *text == '0';
    struct decimal number = {0};
    size_t whole = take_digits(&text, &number, false), decimals = 0;
    if (is_mark(*text)) {
        cell->mark = *text++;
        decimals = take_digits(&text, &number, true);
    }
    if (whole + decimals == 0)
        return NOT_A_TIME;
    cell->mark_may_group = decimals == 3 && whole >= 1 && whole <= 3 && !leading_zero;

    bool has_exponent = g_ascii_tolower(*text) == 'e' &&
                        g_ascii_isdigit(text[1 + (text[1] == '+' || text[1] == '-')]);
    if (has_exponent) {
        char *end;
        long exponent = strtol(text + 1, &end, 10);
        number.exponent += CLAMP(exponent, -9999, 9999);
        cell->mark_may_group = false;
        text = end;
    }
    const char *suffix = skip_spaces(text);
    if (*suffix && !(unit = cell->unit = units_find_duration(suffix))) {
        size_t more = strspn(suffix + (is_mark(*suffix) || *suffix == '\''), DIGITS);
        if (more == 3 || (more > 0 && cell->mark_may_group))
            return GROUPED;
        return g_ascii_isalpha(*suffix) ? "has no known unit; use ns, us, ms, s, min or h"
                                        : NOT_A_TIME;
    }
    cell->lacks_unit = !unit && number.digits;
    if (!unit)
        return cell->lacks_unit ? "has no unit" : NULL;
    if (!decimal_to_ns(number, unit->ns, &cell->ns))
        return TOO_LARGE;
    int64_t step_ns;
    cell->rounded = has_exponent && cell->ns > NS_PER_HOUR * 24 * 365 &&
                    decimal_to_ns((struct decimal){1, number.exponent}, unit->ns, &step_ns) &&
                    step_ns > NS_PER_S;
    cell->ns = negative ? -cell->ns : cell->ns;
    return NULL;
}

/* Consumes the fraction of a second at *text, and returns it in nanoseconds. Returns 0 if there is
 * none. */
static int64_t take_fraction(const char **text)
{
    if (!is_mark(**text) || !g_ascii_isdigit((*text)[1]))
        return 0;
    ++*text;
    struct decimal fraction = {0};
    take_digits(text, &fraction, true);
    int64_t ns;
    decimal_to_ns(fraction, NS_PER_S, &ns);
    return ns;
}

static const char *read_clock(const char *text, struct cell *cell)
{
    const char *advice = "is no time of day; write hours, minutes and seconds, as in 21:30:00.250";
    int64_t seconds = 0;
    for (int part = 0; part < 3; part++) {
        if (part > 0 && (*text++ != ':' || strspn(text, DIGITS) != 2 || *text > '5'))
            return advice;
        char *end;
        seconds = seconds * 60 + strtol(text, &end, 10);
        text = end;
    }
    cell->form = CELL_CLOCK;
    cell->ns = seconds * NS_PER_S + take_fraction(&text);
    return *text ? advice : NULL;
}

/* Converts an ordinary "hh:mm:ss" to seconds, and overwrites the text with 00:00:00, so that all
 * the rows of one day match the date cached in struct date_state. For any other form, returns 0 and
 * leaves the text for GLib to parse. */
static int take_time_of_day(char *time, size_t length)
{
    int seconds = 0;
    if (length != 8 || time[2] != ':' || time[5] != ':')
        return 0;
    for (int at = 0; at < 8; at += 3) {
        int part = (time[at] - '0') * 10 + (time[at + 1] - '0');
        if (time[at + 1] == ':' || part >= (at ? 60 : 24))
            return 0;
        seconds = seconds * 60 + part;
    }
    for (int at = 0; at < 8; at += 3)
        time[at] = time[at + 1] = '0';
    return seconds;
}

static bool is_summer_time(const char *zone)
{
    return g_str_has_suffix(zone, "DT") || strcmp(zone, "BST") == 0 ||
           (strlen(zone) == 4 && g_str_has_suffix(zone, "EST") && *zone != 'A');
}

/* Returns a UTC offset for a time zone's name. A name does not give the real offset, but only the
 * time between timestamps matters. So the file's winter zone is read as UTC, and its summer zone as
 * one hour ahead. Returns NULL for a second winter or summer zone, or for text that is not a zone's
 * name. */
static const char *offset_of_named_zone(const char *zone, struct date_state *dates)
{
    size_t length = strspn(zone, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (length < 3 || length >= sizeof *dates->zones || zone[length])
        return NULL;
    bool summer = is_summer_time(zone);
    if (!*dates->zones[summer])
        g_strlcpy(dates->zones[summer], zone, sizeof *dates->zones);
    return strcmp(dates->zones[summer], zone) != 0 ? NULL : summer ? "+01" : "Z";
}

/* Parses an ISO 8601 date and time. GLib parses the date and the zone, but keeps only microseconds,
 * so this function parses the fraction itself. */
static const char *read_date(const char *text, struct date_state *dates, struct cell *cell)
{
    char plain[sizeof dates->text];
    size_t day = strcspn(text, "Tt ");
    size_t length = text[day] ? day + 1 + strspn(text + day + 1, DIGITS ":") : 0;
    const char *zone = text + length;
    int64_t fraction_ns = take_fraction(&zone);
    zone = skip_spaces(zone);
    if (g_ascii_strcasecmp(zone, "UTC") == 0 || g_ascii_strcasecmp(zone, "z") == 0)
        zone = "Z";
    else if (g_ascii_isalpha(*zone) && !(zone = offset_of_named_zone(zone, dates)))
        return "has a zone that is unknown or not the file's own; write it as an "
               "offset, such as +01:00, and use a 24-hour clock";
    if (length == 0 || length + strlen(zone) + 2 > sizeof plain || (*zone && !strchr("Z+-", *zone)))
        return NOT_A_DATE;
    cell->form = *zone ? CELL_ZONED_DATE : CELL_LOCAL_DATE;
    memcpy(plain, text, length);
    g_strlcpy(plain + length, *zone ? zone : "Z", sizeof plain - length);
    plain[day] = 'T';
    for (size_t i = 0; i < day; i++)
        if (plain[i] == '/') /* JMeter writes dates as yyyy/MM/dd. */
            plain[i] = '-';
    int time_of_day = take_time_of_day(plain + day + 1, length - day - 1);

    if (strcmp(plain, dates->text) != 0) {
        g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(plain, NULL);
        if (!date)
            return NOT_A_DATE;
        dates->seconds = g_date_time_to_unix(date);
        g_strlcpy(dates->text, plain, sizeof dates->text);
    }
    if (llabs(dates->seconds) >= INT64_MAX / NS_PER_S - 100000)
        return "lies outside the years 1678 to 2261; correct it or delete the row";
    cell->ns = (dates->seconds + time_of_day) * NS_PER_S + fraction_ns;
    return NULL;
}

/* Returns 1 to 12 for a three-letter English month, which logs use in any locale; else 0. */
static int month_named(const char *text)
{
    static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    for (size_t month = 0; month < 12; month++)
        if (g_ascii_strncasecmp(text, months + 3 * month, 3) == 0)
            return (int)month + 1;
    return 0;
}

/* Returns a year for a timestamp that has none. The first year is a non-leap year, and the year
 * advances when the months wrap round. A 29 February does not exist in that year, so it is changed
 * to the 28th. *extra_ns then adds the missing 24 hours to that day and to the days after it. */
static int guess_year(struct date_state *dates, int *month, int *day, int64_t *extra_ns)
{
    enum { BETWEEN_COMMON_YEARS = 2002 };
    int step = dates->month ? *month - dates->month : 0;
    dates->years += (step < -6) - (step > 6);
    dates->month = *month;
    bool is_leap_day = *month == 2 && *day == 29;
    dates->saw_leap_day |= is_leap_day;
    *day -= is_leap_day;
    *extra_ns = dates->saw_leap_day && (is_leap_day || *month > 2) ? 24 * NS_PER_HOUR : 0;
    return BETWEEN_COMMON_YEARS + dates->years;
}

/* Parses syslog's "Mar  2 09:30:00" and ctime's "Mon Mar  2 09:30:00 2026". The ctime form may name
 * a zone before the year. */
static const char *read_worded_date(const char *text, struct date_state *dates, struct cell *cell)
{
    text += month_named(text) ? 0 : strcspn(text, " ");
    text = skip_spaces(text);
    int month = month_named(text);
    if (!month || text[3] != ' ')
        return NOT_A_TIME;
    char *time;
    long number = strtol(text + 3, &time, 10);
    int day = (int)CLAMP(number, 0, 99);
    time += strspn(time, " ");
    const char *last_word = strrchr(time, ' ');
    bool has_year = last_word && strlen(last_word) == 5 && strspn(last_word + 1, DIGITS) == 4;
    int64_t extra_ns = 0;
    int year =
        has_year ? (int)strtol(last_word, NULL, 10) : guess_year(dates, &month, &day, &extra_ns);
    char iso[sizeof dates->text];
    if (g_snprintf(iso, sizeof iso, "%04d-%02d-%02dT%.*s", year, month, day,
                   (int)(has_year ? (size_t)(last_word - time) : strlen(time)),
                   time) >= (int)sizeof iso)
        return NOT_A_DATE;
    const char *why = read_date(iso, dates, cell);
    cell->ns += extra_ns;
    return why;
}

/* Parses a date in the Common Log Format, such as 01/Mar/2024:09:30:00. */
static const char *read_log_date(const char *text, struct date_state *dates, struct cell *cell)
{
    char iso[sizeof dates->text] = "yyyy-mm-ddT";
    int month = month_named(text + 3);
    if (!month || text[6] != '/' || strspn(text + 7, DIGITS) != 4 || text[11] != ':' ||
        g_strlcat(iso, text + 12, sizeof iso) >= sizeof iso)
        return NOT_A_DATE;
    memcpy(iso, text + 7, 4);
    iso[5] = (char)('0' + month / 10);
    iso[6] = (char)('0' + month % 10);
    memcpy(iso + 8, text, 2);
    return read_date(iso, dates, cell);
}

const char *cell_read(const char *text, const struct duration_unit *unit, struct date_state *dates,
                      struct cell *cell)
{
    *cell = (struct cell){.form = CELL_NUMBER};
    text = skip_spaces(text);
    size_t digits = strspn(text, DIGITS);
    char next = text[digits];
    if (digits >= 1 && digits <= 2 && next == ':')
        return read_clock(text, cell);
    if (digits == 2 && next == '/' && g_ascii_isalpha(text[3]))
        return read_log_date(text, dates, cell);
    if ((digits > 0 && (next == '-' || next == '/' || strchr(text, ':'))) ||
        (digits == 8 && next == 'T'))
        return read_date(text, dates, cell);
    if (digits == 0 && g_ascii_isalpha(next) && strchr(text, ':'))
        return read_worded_date(text, dates, cell);
    return read_number(text, unit, cell);
}
