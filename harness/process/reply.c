#include "harness/process/reply.h"

#include "harness/process/child.h"

/* The GVariant type of a struct facts. Each fact has a key, a type, a number and an optional
 * text. */
#define FACTS "a(sudms)"
#define REPLY "(uxdx" FACTS FACTS "asas" FACTS "msmsmsay" FACTS "ay)"
#define REPLY_FORMAT "(uxdx@" FACTS "@" FACTS "^as^as@" FACTS "m&sm&sm&s@ay@" FACTS "@ay)"

static GVariant *pack_facts(const struct facts *facts)
{
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(FACTS));
    for (size_t i = 0; i < facts->count; i++) {
        const struct fact *fact = &facts->items[i];
        /* A plug-in names its own counters, so a key may not be valid UTF-8. */
        g_autofree char *key = g_utf8_make_valid(fact->key, -1);
        g_variant_builder_add(&builder, "(sudms)", key, fact->type, fact->number, fact->text);
    }
    return g_variant_builder_end(&builder);
}

static void unpack_facts(GVariant *packed, struct facts *facts)
{
    for (size_t i = 0; i < g_variant_n_children(packed); i++) {
        struct fact fact;
        guint32 type;
        g_variant_get_child(packed, i, "(&sudm&s)", &fact.key, &type, &fact.number, &fact.text);
        fact.type = (enum fact_type)type;
        facts_append(facts, fact);
    }
}

/* The array may be NULL. */
static GVariant *pack_array(const GArray *array)
{
    size_t bytes = array ? (size_t)array->len * g_array_get_element_size((GArray *)array) : 0;
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, array ? array->data : NULL, bytes, 1);
}

/* Returns NULL if the packed array is empty. */
static GArray *unpack_array(GVariant *packed, size_t element_size)
{
    guint count = (guint)(g_variant_get_size(packed) / element_size);
    return count ? g_array_append_vals(g_array_new(FALSE, FALSE, (guint)element_size),
                                       g_variant_get_data(packed), count)
                 : NULL;
}

int reply_send(const struct trial_reply *reply)
{
    if (reply->failure.status != STATUS_OK)
        return child_reply(&reply->failure, NULL, 0);
    char *none[] = {NULL};
    const struct row *row = &reply->row;
    const struct explanation *explanation = &reply->explanation;
    g_autoptr(GVariant) body = g_variant_ref_sink(g_variant_new(
        REPLY_FORMAT, reply->purpose, reply->least_operations, reply->operation_ns, reply->busy_ns,
        pack_facts(&row->figures), pack_facts(&row->histograms),
        row->producer_cpus ? row->producer_cpus : none, row->worker_cpus ? row->worker_cpus : none,
        pack_facts(&explanation->per_operation), explanation->operation,
        explanation->hardware_scope, explanation->hardware_unavailable,
        pack_array(explanation->timeline), pack_facts(&explanation->window.about),
        pack_array(explanation->window.events)));
    return child_reply(NULL, g_variant_get_data(body), g_variant_get_size(body));
}

void reply_unpack(GBytes *body, struct trial_reply *reply)
{
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(REPLY), body, false));
    g_autoptr(GVariant) figures = NULL, histograms = NULL, counts = NULL, timeline = NULL;
    g_autoptr(GVariant) about = NULL, events = NULL;
    const char *operation, *scope, *unavailable;
    guint32 purpose;
    g_variant_get(packed, REPLY_FORMAT, &purpose, &reply->least_operations, &reply->operation_ns,
                  &reply->busy_ns, &figures, &histograms, &reply->row.producer_cpus,
                  &reply->row.worker_cpus, &counts, &operation, &scope, &unavailable, &timeline,
                  &about, &events);
    reply->purpose = (enum trial_purpose)purpose;
    unpack_facts(figures, &reply->row.figures);
    unpack_facts(histograms, &reply->row.histograms);

    struct explanation *explanation = &reply->explanation;
    unpack_facts(counts, &explanation->per_operation);
    explanation->operation = g_intern_string(operation);
    explanation->hardware_scope = g_intern_string(scope);
    explanation->hardware_unavailable = g_intern_string(unavailable);
    explanation->timeline = unpack_array(timeline, sizeof(struct timeline_point));
    unpack_facts(about, &explanation->window.about);
    explanation->window.events = unpack_array(events, sizeof(struct event));
}

void reply_clear(struct trial_reply *reply)
{
    failure_clear(&reply->failure);
    row_clear(&reply->row);
    explanation_clear(&reply->explanation);
}
