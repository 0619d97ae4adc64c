/* Names propose a pair; its values and its place in the header can then confirm or forbid it. */
#include "plan/suggest.h"

#include "plan/suggest_name.h"

#include <stdlib.h>

/* More names than this under one key are a series, not one column's spellings. It also bounds the time. */
enum { MOST_EQUAL_NAMES = 16, MOST_SIMILAR_NAMES = 4096 };

/* A column that some input lacks. */
typedef struct Candidate {
    size_t index; /* among the plan's columns */
    const PlanColumn *column;
    Name name;
    uint64_t *holders; /* a bit for each layout that has it, and a last one for the target */

    /* From the first input that has it. */
    const Input *input;
    size_t place;
    /* From the first that has values in it. */
    const Facts *facts;
    Family family;

    GSList *links;            /* of Link */
    struct Candidate *leader; /* of its group; itself at first */
    uint64_t *group_holders;  /* of a leader: those of the whole group */
} Candidate;

typedef struct {
    Candidate *a, *b;
    Resemblance resemblance;
    bool same_place;
    bool is_taken;
} Link;

typedef struct {
    Candidate *candidates;
    size_t count;
    size_t set_size; /* words in a set of holders */
    uint64_t *sets;
    GPtrArray *links;
    GStringChunk *strings;
} Search;

static bool sets_meet(const Search *search, const uint64_t *a, const uint64_t *b)
{
    for (size_t i = 0; i < search->set_size; i++)
        if (a[i] & b[i])
            return true;
    return false;
}

static void add_holder(Candidate *candidate, size_t holder, const Input *input, size_t place, Kind holds)
{
    candidate->holders[holder / 64] |= UINT64_C(1) << (holder % 64);
    if (!input)
        return;
    if (!candidate->input) {
        candidate->input = input;
        candidate->place = place;
    }
    if (candidate->family == FAMILY_NONE) {
        // The sample's verdict, so that reading on does not change the suggestions. A code pairs with anything.
        candidate->facts = &input->facts[place];
        candidate->family = holds == KIND_CODE          ? FAMILY_NONE
                            : candidate->facts->opening ? candidate->facts->opening
                                                        : kind_family(holds);
    }
}

/* Returns how many of the layouts have the column. */
static size_t find_holders(Candidate *candidate, const Plan *plan)
{
    size_t count = 0;
    for (size_t layout = 0; layout < plan->layout_count; layout++) {
        const size_t input = plan->layouts[layout].first_input;
        const Feed *feed = plan_feed(plan, input, candidate->index);
        if (feed->kind == FEED_COLUMN || feed->kind == FEED_COPY) {
            add_holder(candidate, layout, survey_input(plan->survey, input), feed->column, feed->holds);
            count++;
        }
    }
    const Input *target = plan->survey->target;
    guint place = 0;
    if (candidate->column->in_target) {
        const bool is_found =
            target && target->names &&
            g_ptr_array_find_with_equal_func(target->names, candidate->column->name, g_str_equal, &place);
        add_holder(candidate, plan->layout_count, is_found ? target : NULL, place, KIND_EMPTY);
    }
    return count;
}

static void find_candidates(Search *search, const Plan *plan)
{
    for (size_t i = 0; i < plan->column_count; i++) {
        const PlanColumn *column = &plan->columns[i];
        const bool is_everywhere = column->holders == plan->input_count && (column->in_target || !plan->survey->target);
        if (column->role == ROLE_DROPPED || column->role == ROLE_SOURCE || is_everywhere)
            continue;
        Candidate *candidate = &search->candidates[search->count];
        uint64_t *sets = search->sets + 2 * i * search->set_size;
        *candidate = (Candidate){.index = i, .column = column, .holders = sets, .leader = candidate};
        if (find_holders(candidate, plan) == 0 && !column->in_target)
            continue;
        candidate->group_holders = memcpy(sets + search->set_size, sets, search->set_size * sizeof *sets);
        candidate->name = name_read(column->name, candidate->family == FAMILY_DATE, search->strings);
        search->count++;
    }
}

static bool share_neighbour(const Candidate *a, const Candidate *b, int side)
{
    const size_t a_place = a->place + (size_t)side, b_place = b->place + (size_t)side;
    return a_place < a->input->width && b_place < b->input->width &&
           g_ascii_strcasecmp(input_name(a->input, a_place), input_name(b->input, b_place)) == 0;
}

static bool in_same_place(const Candidate *a, const Candidate *b)
{
    return a->input && b->input && (a->place == b->place || share_neighbour(a, b, -1) || share_neighbour(a, b, 1));
}

/* Whether both hold numbers, but of such different size that they measure different things. */
static bool sizes_differ(const Candidate *a, const Candidate *b)
{
    enum { DIGITS_APART = 3 };
    if (a->family != FAMILY_NUMBER || b->family != FAMILY_NUMBER)
        return false;
    const int a_digits = a->facts->whole_digits[(a->facts->seen & SEEN_COMMA) != 0];
    const int b_digits = b->facts->whole_digits[(b->facts->seen & SEEN_COMMA) != 0];
    return abs(a_digits - b_digits) >= DIGITS_APART;
}

static bool evidence_suffices(const Link *link)
{
    const Candidate *a = link->a, *b = link->b;
    const bool kinds_differ = a->family != b->family && a->family != FAMILY_NONE && b->family != FAMILY_NONE;
    switch (link->resemblance.likeness) {
    case LIKENESS_SAME_LETTERS:
        return !kinds_differ || link->same_place;
    case LIKENESS_SAME_MEANING:
    case LIKENESS_LIKELY:
        return !kinds_differ && (link->same_place || !sizes_differ(a, b));
    case LIKENESS_POSSIBLE:
        return !kinds_differ && link->same_place && !sizes_differ(a, b);
    default:
        return false;
    }
}

static void consider(const Search *search, Candidate *a, Candidate *b, Likeness least, Likeness most)
{
    Link link = {a, b, name_compare(&a->name, &b->name)};
    if (link.resemblance.likeness < least || link.resemblance.likeness > most)
        return;
    link.same_place = in_same_place(a, b);
    if (!evidence_suffices(&link))
        return;
    Link *kept = g_memdup2(&link, sizeof link);
    g_ptr_array_add(search->links, kept);
    a->links = g_slist_prepend(a->links, kept);
    b->links = g_slist_prepend(b->links, kept);
}

/* What the inner loop needs of a candidate, close together. */
typedef struct {
    const char *key;
    uint64_t first_holders;
    Sketch sketch;
    Candidate *candidate;
} Keyed;

static int compare_keys(const void *a, const void *b)
{
    const Keyed *left = a, *right = b;
    const int order = strcmp(left->key, right->key);
    return order ? order : left->candidate < right->candidate ? -1 : 1;
}

/* Compares the names that share the key for this likeness. LIKENESS_LIKELY stands for the lesser one too. */
static void find_links(const Search *search, Likeness likeness)
{
    const bool is_inexact = likeness == LIKENESS_LIKELY;
    g_autofree Keyed *keyed = g_new(Keyed, search->count);
    for (size_t i = 0; i < search->count; i++) {
        Candidate *candidate = &search->candidates[i];
        const Name *name = &candidate->name;
        const char *key = is_inexact                          ? name->outline
                          : likeness == LIKENESS_SAME_LETTERS ? name->letters
                                                              : name->meaning;
        keyed[i] = (Keyed){key, candidate->holders[0], is_inexact ? name->sketch : (Sketch){0}, candidate};
    }
    qsort(keyed, search->count, sizeof *keyed, compare_keys);
    for (size_t start = 0, end = 0; start < search->count; start = end) {
        while (end < search->count && strcmp(keyed[start].key, keyed[end].key) == 0)
            end++;
        if (end - start > (is_inexact ? MOST_SIMILAR_NAMES : MOST_EQUAL_NAMES))
            continue;
        for (const Keyed *a = keyed + start; a < keyed + end; a++)
            for (const Keyed *b = a + 1; b < keyed + end; b++)
                if (!(a->first_holders & b->first_holders) && sketches_agree(a->sketch, b->sketch) &&
                    !sets_meet(search, a->candidate->holders, b->candidate->holders))
                    consider(search, a->candidate, b->candidate, is_inexact ? LIKENESS_POSSIBLE : likeness, likeness);
    }
}

static Candidate *other_end(const Link *link, const Candidate *end)
{
    return link->a == end ? link->b : link->a;
}

/* Whether `end` fits a second column as well, which cannot be the same as the first: conty, with county and country. */
static bool has_rival(const Search *search, const Link *link, const Candidate *end)
{
    const Candidate *partner = other_end(link, end);
    for (const GSList *item = end->links; item; item = item->next) {
        const Link *other = item->data;
        const Candidate *rival = other_end(other, end);
        if (other == link || MAX(other->resemblance.likeness, LIKENESS_LIKELY) < link->resemblance.likeness)
            continue;
        if (sets_meet(search, partner->holders, rival->holders) ||
            (name_is_proper(&partner->name) && name_is_proper(&rival->name) &&
             name_compare(&partner->name, &rival->name).likeness == LIKENESS_NONE))
            return true;
    }
    return false;
}

/* Whether the name is not ours to change: the target has it, or the user chose it. */
static bool is_fixed(const Candidate *candidate)
{
    return candidate->column->in_target || candidate->column->mapped;
}

static bool outranks(const Candidate *a, const Candidate *b)
{
    if (is_fixed(a) != is_fixed(b))
        return is_fixed(a);
    if (a->column->role != b->column->role)
        return a->column->role == ROLE_OUTPUT;
    if (a->column->holders != b->column->holders)
        return a->column->holders > b->column->holders;
    return a->column->first_seen < b->column->first_seen;
}

static Candidate *leader_of(Candidate *candidate)
{
    while (candidate->leader != candidate)
        candidate = candidate->leader;
    return candidate;
}

/* Joins the groups at a link's ends, if they can be one. The leader's name survives. */
static void take_link(const Search *search, Link *link)
{
    Candidate *a = leader_of(link->a), *b = leader_of(link->b);
    if (sets_meet(search, a->group_holders, b->group_holders) || (is_fixed(a) && is_fixed(b)) ||
        has_rival(search, link, link->a) || has_rival(search, link, link->b))
        return;
    Candidate *leader = outranks(a, b) ? a : b, *follower = leader == a ? b : a;
    follower->leader = leader;
    for (size_t i = 0; i < search->set_size; i++)
        leader->group_holders[i] |= follower->group_holders[i];
    link->is_taken = true;
}

static int compare_links(gconstpointer a, gconstpointer b)
{
    return (int)(*(Link *const *)b)->resemblance.likeness - (int)(*(Link *const *)a)->resemblance.likeness;
}

static char *explain(const Candidate *from, const Candidate *into)
{
    const Link *best = NULL;
    for (const GSList *item = from->links; item; item = item->next) {
        const Link *link = item->data;
        if (other_end(link, from) == into || (!best && link->is_taken))
            best = link;
    }
    g_assert(best);
    const Candidate *partner = other_end(best, from);
    g_autofree char *between = partner == into ? NULL : g_strdup_printf("both are like \"%s\"", partner->column->name);
    return g_strdup_printf("%s%s, never in the same file", between ? between : best->resemblance.reason,
                           best->resemblance.likeness == LIKENESS_POSSIBLE ? ", in the same place" : "");
}

static void suggestion_clear(gpointer data)
{
    g_free(((Suggestion *)data)->reason);
}

GArray *suggest_merges(const Plan *plan)
{
    GArray *suggestions = g_array_new(false, false, sizeof(Suggestion));
    g_array_set_clear_func(suggestions, suggestion_clear);
    if (plan->layout_count + (plan->survey->target != NULL) < 2 || recipe_choice(plan->recipe, OPT_BY) != BY_NAME)
        return suggestions;

    const size_t set_size = plan->layout_count / 64 + 1;
    g_autofree Candidate *candidates = g_new(Candidate, plan->column_count);
    g_autofree uint64_t *sets = g_new0(uint64_t, 2 * set_size * plan->column_count);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    Search search = {candidates, 0, set_size, sets, links, strings};
    find_candidates(&search, plan);
    for (Likeness likeness = LIKENESS_LIKELY; search.count > 1 && likeness <= LIKENESS_SAME_LETTERS; likeness++)
        find_links(&search, likeness);
    g_ptr_array_sort(links, compare_links);
    for (size_t i = 0; i < links->len; i++)
        take_link(&search, links->pdata[i]);

    for (size_t i = 0; i < search.count; i++) {
        const Candidate *from = &candidates[i], *into = leader_of(&candidates[i]);
        if (from != into) {
            const Suggestion suggestion = {from->index, into->index, explain(from, into)};
            g_array_append_val(suggestions, suggestion);
        }
        g_slist_free(from->links);
    }
    return suggestions;
}
