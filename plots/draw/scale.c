#include "plots/draw/scale.h"

#include "plots/draw/text.h"
#include "results/base/units.h"

#include <math.h>

/* If the largest y is more than this many times the smallest, the axis is logarithmic. A linear
 * axis would flatten the lower curves. */
static const double WIDEST_LINEAR_RATIO = 12;
static const double EMS_BETWEEN_TICS = 0.9;
/* An axis of counts reaches at least this value, or its tics would be fractions. */
static const double FEWEST_WHOLE_TICS = 4;
static const double PADDING = 0.06; /* The empty space past the data, as a share of its range. */

struct extent {
    double least, least_positive, most;
};
static const struct extent EMPTY_EXTENT = {INFINITY, INFINITY, 0};

static void extent_include(struct extent *extent, double value)
{
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
    if (value > 0)
        extent->least_positive = fmin(extent->least_positive, value);
}

/* Returns every point of the panels from `first` to `last` inclusive, sorted by x. */
static GArray *gather_points(const struct chart *chart, guint first, guint last)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct point));
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        for (guint panel = first; panel <= last; panel++)
            g_array_append_vals(all, curve->points[panel]->data, curve->points[panel]->len);
        if (first == 0)
            g_array_append_vals(all, curve->path->data, curve->path->len);
    }
    chart_sort_points(all);
    return all;
}

static void add_tic(struct scale *scale, double value)
{
    if (scale->tic_count < SCALE_MAX_TICS)
        scale->tics[scale->tic_count++] = value;
}

static struct scale log_scale(double least, double most)
{
    double padding = fmax(pow(most / least, PADDING), 1.05);
    return (struct scale){.log = true, .min = least / padding, .max = most * padding};
}

double scale_fraction(const struct scale *scale, double value)
{
    if (!scale->log)
        return value / scale->max;
    return log((value > 0 ? value : scale->zero) / scale->min) / log(scale->max / scale->min);
}

static bool labels_fit(const struct scale *scale, enum unit unit, double left, double right,
                       double ems)
{
    g_autofree char *first = scale_format(unit, left);
    g_autofree char *second = scale_format(unit, right);
    return !g_str_equal(first, second) &&
           (scale_fraction(scale, right) - scale_fraction(scale, left)) * ems >=
               (text_ems(first) + text_ems(second)) / 2 + EMS_BETWEEN_TICS;
}

static struct scale percentile_scale(double ems)
{
    static const double tics[] = {2, 10, 100, 1000};
    struct scale scale = log_scale(1.5, 1000);
    bool all_fit = labels_fit(&scale, UNIT_PERCENTILE, tics[0], tics[1], ems);
    for (size_t i = 0; i < G_N_ELEMENTS(tics); i += all_fit ? 1 : 2)
        add_tic(&scale, tics[i]);
    return scale;
}

struct scale scale_for_x(const struct chart *chart, double ems)
{
    if (chart->x.unit == UNIT_PERCENTILE)
        return percentile_scale(ems);
    g_autoptr(GArray) points = gather_points(chart, 0, chart->panels - 1);
    struct extent extent = EMPTY_EXTENT;
    for (guint i = 0; i < points->len; i++)
        extent_include(&extent, point_at(points, i)->x);
    for (guint i = 0; i < chart->marks->len; i++)
        extent_include(&extent, g_array_index(chart->marks, struct mark, i).x);
    if (chart->form == &form_samples)
        return scale_for_range(chart->x.unit, 0, extent.most, ems);
    if (extent.most == 0)
        extent_include(&extent, 1);

    /* If some x is 0, draw it a factor of `step` to the left of the smallest positive x. */
    double step = fmax(pow(extent.most / extent.least_positive, 0.25), 3);
    double zero = extent.least == 0 ? extent.least_positive / step : 0;
    struct scale scale = log_scale(zero > 0 ? zero : extent.least, extent.most);
    scale.zero = zero;
    for (guint i = 0; i < points->len; i++) {
        double x = point_at(points, i)->x;
        if (i == 0 || labels_fit(&scale, chart->x.unit, scale.tics[scale.tic_count - 1], x, ems))
            add_tic(&scale, x);
    }
    return scale;
}

static struct scale linear_scale(double most)
{
    double step = pow(10, floor(log10(most / 5)));
    double steps = most / step;
    step *= steps > 35 ? 10 : steps > 14 ? 5 : steps > 7 ? 2 : 1;
    struct scale scale = {.max = most * (1 + PADDING)};
    for (int i = 0; i * step <= scale.max; i++)
        add_tic(&scale, i * step);
    return scale;
}

/* The choices of tics for a log axis, from dense to sparse. For example, {1, {1, 3}} gives 1, 3,
 * 10, 30 and so on, and {2, {1}} gives 1, 100, 10000. */
static const struct tic_set {
    int decades;
    double multiples[8]; /* The list ends with 0. */
} tic_sets[] = {
    {1, {1, 1.5, 2, 3, 5, 7}}, {1, {1, 2, 5}}, {1, {1, 3}}, {1, {1}}, {2, {1}}, {3, {1}}, {6, {1}}};
enum { TICS_1_2_5 = 1, TICS_DECADES = 3 };

static void set_log_tics(struct scale *scale, const struct tic_set *set)
{
    scale->tic_count = 0;
    for (int power = (int)floor(log10(scale->min)); power <= (int)log10(scale->max); power++) {
        for (size_t i = 0; power % set->decades == 0 && set->multiples[i] > 0; i++) {
            double tic = set->multiples[i] * pow(10, power);
            if (tic >= scale->min && tic <= scale->max)
                add_tic(scale, tic);
        }
    }
}

static struct scale decade_scale(double least, double most)
{
    struct scale scale = log_scale(least, most);
    set_log_tics(&scale, &tic_sets[most / least < 1000 ? TICS_1_2_5 : TICS_DECADES]);
    return scale;
}

static bool tics_fit(const struct scale *scale, enum unit unit, double ems)
{
    for (guint i = 1; i < scale->tic_count; i++)
        if (!labels_fit(scale, unit, scale->tics[i - 1], scale->tics[i], ems))
            return false;
    return true;
}

/* Spaces the tics evenly, by the smallest round step at which their labels fit. */
static void set_even_tics(struct scale *scale, enum unit unit, double ems)
{
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100};
    double span = scale->max - scale->min;
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        double step = multiples[i] * pow(10, floor(log10(span / 8)));
        scale->tic_count = 0;
        for (int n = (int)ceil(scale->min / step); n * step <= scale->max; n++)
            add_tic(scale, n * step);
        if (span / step <= 8 && tics_fit(scale, unit, ems))
            return;
    }
}

/* Puts the tics at powers of two, because those are the round numbers of bytes. */
static void set_binary_tics(struct scale *scale, double ems)
{
    int stride = 1;
    do {
        scale->tic_count = 0;
        for (int power = (int)ceil(log2(scale->min)); exp2(power) <= scale->max; power += stride)
            add_tic(scale, exp2(power));
        stride++;
    } while (!tics_fit(scale, UNIT_BYTES, ems));
}

struct scale scale_for_range(enum unit unit, double least, double most, double ems)
{
    struct scale scale = least > 0 ? log_scale(least, most) : linear_scale(most > 0 ? most : 1);
    if (!scale.log || scale.max / scale.min < 3) {
        set_even_tics(&scale, unit, ems);
        return scale;
    }
    if (unit == UNIT_BYTES) {
        set_binary_tics(&scale, ems);
        return scale;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tic_sets); i++) {
        set_log_tics(&scale, &tic_sets[i]);
        if (scale.tic_count <= 10 && tics_fit(&scale, unit, ems))
            break;
    }
    return scale;
}

struct scale scale_for_y(const struct chart *chart, guint panel)
{
    g_autoptr(GArray) points = gather_points(chart, panel, panel);
    struct extent extent = EMPTY_EXTENT;
    for (guint i = 0; i < points->len; i++) {
        extent_include(&extent, point_at(points, i)->low);
        extent_include(&extent, point_at(points, i)->high);
    }
    /* Leave room above each limit line for its label. */
    for (guint i = 0; i < chart->limits->len; i++)
        if (g_array_index(chart->limits, struct limit, i).panel == panel)
            extent_include(&extent, 1.15 * g_array_index(chart->limits, struct limit, i).y);
    if (chart->y[panel].unit == UNIT_PERCENT)
        return linear_scale(fmax(extent.most, 100));
    if (chart->form == &form_samples && chart->y[panel].unit == UNIT_COUNT)
        return linear_scale(fmax(extent.most, FEWEST_WHOLE_TICS));
    if (!chart->linear_y && extent.least > 0 && extent.most / extent.least > WIDEST_LINEAR_RATIO)
        return decade_scale(extent.least, extent.most);
    return linear_scale(extent.most > 0 ? extent.most : 1);
}

void scale_thin_tics(struct scale *scale, double gap)
{
    scale->small = true;
    guint kept = MIN(1, scale->tic_count);
    for (guint i = 1; i < scale->tic_count; i++)
        if (scale_fraction(scale, scale->tics[i]) - scale_fraction(scale, scale->tics[kept - 1]) >=
            gap)
            scale->tics[kept++] = scale->tics[i];
    scale->tic_count = kept;
}

char *scale_format(enum unit unit, double value)
{
    if (unit == UNIT_PERCENT)
        return g_strdup_printf("%g%%", value);
    if (unit == UNIT_RATIO)
        return g_strdup_printf("%gx", value);
    if (unit == UNIT_PERCENTILE)
        return g_strdup_printf("p%g", 100 - 100 / value);
    if (value == 0 || (unit == UNIT_COUNT && value < 1000))
        return g_strdup_printf("%g", value);
    g_autofree char *text = unit == UNIT_DURATION ? units_duration(value)
                            : unit == UNIT_BYTES  ? units_bytes(value)
                                                  : units_count(value);
    g_autoptr(GRegex) zeros = g_regex_new("(?:\\.0+|(\\.\\d*[1-9])0+)(?= )", 0, 0, NULL);
    return g_regex_replace(zeros, text, -1, 0, "\\1", 0, NULL);
}

const char *scale_unit_name(enum unit unit)
{
    static const char *const names[] = {
        [UNIT_COUNT] = "count",           [UNIT_DURATION] = "ns", [UNIT_PERCENT] = "percent",
        [UNIT_PERCENTILE] = "percentile", [UNIT_RATIO] = "ratio", [UNIT_BYTES] = "bytes"};
    return names[unit];
}
