#include "plots/draw/palette.h"

#include "results/model/result_set.h"

#include <math.h>
#include <string.h>

/* Each known design has a fixed style, so that it looks the same in every run; the slots with no
 * design are spares. Most colours are from Okabe and Ito's and Paul Tol's schemes for colour-blind
 * readers. The commonest pools have hollow markers, which cover the least of the other curves. */
static const struct slot {
    const char *design;
    struct style style;
} slots[] = {
    {"jdk6", {0xD55E00, 4}},   {"jdk8", {0x0072B2, 6}},         {"single", {0x009E73, 8}},
    {"spawn", {0xCC79A7, 12}}, {"inline", {0x666666, 2}},       {"steal", {0x000000, 3}},
    {"tbb", {0x882255, 5}},    {"glib", {0x999933, 7}},         {"libuv", {0x44AA99, 11}},
    {"asio", {0xCC6677, 13}},  {"jvm-tpe", {0x117733, 15}},     {"jvm-forkjoin", {0xAA4499, 1}},
    {"rayon", {0x994F00, 9}},  {"eigen", {0x004488, 10}},       {"taskflow", {0xEE3377, 14}},
    {"openmp", {0x5D3A9B, 4}}, {"llvm-openmp", {0x997700, 12}}, {"pthreadpool", {0x6699CC, 8}},
    {NULL, {0xE69F00, 10}},    {NULL, {0x56B4E9, 14}},          {NULL, {0x332288, 9}},
};
enum { SLOTS = G_N_ELEMENTS(slots), FIRST_SPARE = SLOTS - 3 };

/* A design's slot goes first to a pool whose label is the design's name, then to any other pool of
 * that design. The remaining pools get spare slots. */
enum match { MATCH_LABEL, MATCH_DESIGN, MATCH_NONE, MATCHES };

struct allocation {
    GHashTable *palette; /* Maps a pool's label to its slot number. */
    bool taken[SLOTS];
    size_t overflow;
};

/* Takes a spare slot or, failing that, the slot of a design that is not in the run. This way no
 * style is repeated while another is still unused. */
static size_t take_spare(struct allocation *allocation)
{
    for (size_t i = 0; i < SLOTS; i++) {
        size_t slot = (FIRST_SPARE + i) % SLOTS;
        if (!allocation->taken[slot]) {
            allocation->taken[slot] = true;
            return slot;
        }
    }
    return SLOTS + allocation->overflow++;
}

static void assign_pool(struct allocation *allocation, const struct result_pool *result,
                        enum match match)
{
    if (result->rounds == 0 || g_hash_table_contains(allocation->palette, result->label))
        return;
    if (match == MATCH_NONE) {
        g_hash_table_insert(allocation->palette, result->label,
                            GSIZE_TO_POINTER(take_spare(allocation)));
        return;
    }
    const char *design = result->settings.design;
    if (match == MATCH_LABEL && strcmp(result->label, design) != 0)
        return;
    for (size_t i = 0; i < FIRST_SPARE; i++) {
        if (!allocation->taken[i] && strcmp(slots[i].design, design) == 0) {
            allocation->taken[i] = true;
            g_hash_table_insert(allocation->palette, result->label, GSIZE_TO_POINTER(i));
        }
    }
}

GHashTable *palette_new(const GPtrArray *sets)
{
    struct allocation allocation = {.palette = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (guint i = 0; i < sets->len; i++)
        result_set_list_pools(result_set_at(sets, i), pools);
    for (enum match match = 0; match < MATCHES; match++)
        for (guint i = 0; i < pools->len; i++)
            assign_pool(&allocation, pools->pdata[i], match);
    return allocation.palette;
}

struct style palette_style(GHashTable *palette, const char *label)
{
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(palette, label));
    size_t cycle = number / SLOTS;
    if (cycle == 0)
        return slots[number].style;
    /* With more pools than slots, colours are reused with other markers, starting with the colours
     * of the rarest designs. */
    size_t colour = (FIRST_SPARE - 1 + SLOTS - number % SLOTS) % SLOTS;
    return (struct style){slots[colour].style.colour, slots[(colour + cycle) % SLOTS].style.marker};
}

static unsigned mix(unsigned from, unsigned to, double share)
{
    unsigned mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |=
            (unsigned)lround((from >> shift & 0xFF) * (1 - share) + (to >> shift & 0xFF) * share)
            << shift;
    return mixed;
}

unsigned palette_tint(unsigned colour, double white)
{
    return mix(colour, 0xFFFFFF, white);
}

unsigned palette_shade(double share)
{
    static const unsigned stops[] = {0xFFFBDD, 0xB5DFC0, 0x5AAFC4, 0x25609F, 0x101F52};
    double place = CLAMP(share, 0, 1) * (G_N_ELEMENTS(stops) - 1);
    size_t below = MIN((size_t)place, G_N_ELEMENTS(stops) - 2);
    return mix(stops[below], stops[below + 1], place - (double)below);
}
