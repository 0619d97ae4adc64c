/* The kind of each column, and which facts must be proved for it to hold. */
#include "plan/column.h"

static bool same_type(Type a, Type b)
{
    return a.kind == b.kind && a.native == b.native;
}

/* The type of one input's values. A format's own word on it is trusted, but for a number's digits once they are known.
 */
static Type share_type(const Share *share, bool wants_digits)
{
    const Spelling *spelling = &share->spelling;
    const DecimalMark mark = spelling->family == FAMILY_NUMBER    ? spelling->reading
                             : spelling->facts->seen & SEEN_COMMA ? MARK_COMMA
                                                                  : MARK_POINT;
    Type type = spelling->declared;
    if (type.kind == KIND_EMPTY)
        return facts_type(spelling->facts, mark);
    if (wants_digits && kind_family(type.kind) == FAMILY_NUMBER) {
        const Type seen = facts_number_type(spelling->facts, MARK_POINT);
        type.whole_digits = seen.whole_digits;
        type.scale = type.kind == KIND_FLOAT ? 0 : MAX(type.scale, seen.scale);
    }
    return type;
}

/* The target counts if its rows stay, and a typed file's declared types stay even without them. */
static void add_target_share(Shares *shares, size_t column)
{
    const Plan *plan = shares->builder->plan;
    const Input *target = plan->survey->target;
    const Kind declared = input_declared(target, column).kind;
    const bool keeps_rows = plan->survey->destination->mode != MODE_TRUNCATE;
    if (!keeps_rows && (declared == KIND_EMPTY || shares->typing != TYPING_FULL || shares->is_fixed))
        return;
    Share *share = &shares->shares[shares->count++];
    *share = (Share){
        spelling_of(shares->builder, plan->input_count, column, keeps_rows ? FAMILY_NONE : kind_family(declared))};
    if (target->shape.stored_as_text && target->shape.stored_as_text[column])
        share->spelling.declared = (Type){KIND_TEXT};
    share->type = share_type(share, false);
}

static void gather_shares(Shares *shares, size_t column)
{
    const Builder *builder = shares->builder;
    const Plan *plan = builder->plan;
    const Family family = shares->standardised;
    for (size_t i = 0; i < plan->input_count; i++) {
        Feed *feed = &plan->inputs[i].feeds[column];
        if (!plan_uses(plan, i) || feed->kind == FEED_ABSENT || (feed->kind == FEED_VALUE && !feed->value))
            continue;
        Share *share = &shares->shares[shares->count++];
        share->feed = feed;
        share->spelling = feed->kind == FEED_VALUE
                              ? spelling_of_value(builder, i, feed->value, &share->value_facts, family)
                              : spelling_of(builder, i, feed->column, family);
        share->type = share_type(share, false);
        feed->holds = (uint8_t)share->type.kind;
    }
    if (shares->column->in_target)
        add_target_share(shares, builder->target_columns[column]);
}

/* Whether all shares are declared, and alike. */
static bool are_declared_alike(const Shares *shares)
{
    for (size_t i = 0; i < shares->count; i++)
        if (shares->shares[i].spelling.declared.kind == KIND_EMPTY ||
            !same_type(shares->shares[i].spelling.declared, shares->shares[0].spelling.declared))
            return false;
    return true;
}

/* Asks for every value of the shares whose kind a later row could still widen. */
static bool need_values(const Shares *shares, Watch watch, bool wants_digits)
{
    bool is_proved = true;
    for (const Share *share = shares->shares; share < shares->shares + shares->count; share++) {
        const Spelling *spelling = &share->spelling;
        const Kind declared = spelling->declared.kind;
        const bool is_open = declared == KIND_EMPTY
                                 ? !spelling->facts->text_line || shares->is_fixed
                                 : wants_digits && (declared == KIND_INTEGER || declared == KIND_DECIMAL ||
                                                    (shares->is_fixed && declared != shares->column->type.kind));
        if (is_open && spelling->column != PLAN_NONE &&
            (watch < WATCH_DIGITS || (spelling->facts->seen & SEEN_LONG_DIGITS)))
            is_proved &= builder_need(shares->builder, spelling->member, spelling->column, watch);
    }
    return is_proved;
}

/* No type may lose a digit, nor hold values that cannot be read. */
static bool needs_text(const Shares *shares, Type type)
{
    bool is_unfit = type.kind == KIND_DECIMAL && type.whole_digits + type.scale > DECIMAL_DIGITS;
    if (shares->typing == TYPING_NONE && type.kind != KIND_FLOAT)
        return is_unfit;
    for (const Share *share = shares->shares; share < shares->shares + shares->count; share++) {
        const Spelling *spelling = &share->spelling;
        const bool is_spelt = spelling->family == FAMILY_NUMBER || spelling->family == FAMILY_DATE;
        const bool stays_as_typed = shares->typing == TYPING_KINDS || !share->feed;
        is_unfit |= type.kind == KIND_FLOAT && spelling->declared.kind != KIND_FLOAT &&
                    (spelling->facts->seen & SEEN_LOST_DIGITS);
        is_unfit |= shares->typing == TYPING_KINDS && (spelling->facts->seen & SEEN_CAPITALS);
        is_unfit |= shares->typing != TYPING_NONE && is_spelt &&
                    (spelling->is_unproved ||
                     (stays_as_typed && spelling->declared.kind == KIND_EMPTY && !spelling_is_standard(spelling)));
    }
    return is_unfit;
}

static void report_widening(const Shares *shares)
{
    const Spelling *first = NULL;
    for (const Share *share = shares->shares; share < shares->shares + shares->count; share++) {
        const Spelling *own = &share->spelling;
        if (own->declared.kind == KIND_EMPTY)
            continue;
        first = first ? first : own;
        const Type type = own->declared;
        const bool outgrows_target = !share->feed && type.kind != shares->column->type.kind;
        if (!outgrows_target && (same_type(type, first->declared) ||
                                 (type.kind == first->declared.kind && (!type.native || !first->declared.native))))
            continue;
        problem_set_column(problems_add(shares->builder->problems, SEVERITY_NOTE, TOPIC_KINDS,
                                        builder_shown(shares->builder, own->member), 0,
                                        "\"%s\" is %s here and another type elsewhere, so it is written as %s",
                                        shares->column->name, type.native ? type.native : kind_name(type.kind),
                                        kind_name(shares->column->type.kind)),
                           shares->column->name);
        return;
    }
}

static bool has_doubtful_digits(const Shares *shares)
{
    return shares->builder->survey->destination->location->format->short_decimals && shares->count > 0 &&
           shares->shares[0].type.kind == KIND_DECIMAL;
}

static void widen_from_values(Shares *shares)
{
    const bool wants_digits =
        shares->typing != TYPING_NONE && (!are_declared_alike(shares) || has_doubtful_digits(shares));
    Type type = {KIND_EMPTY};
    for (size_t i = 0; i < shares->count; i++)
        type = type_widen(type, wants_digits ? share_type(&shares->shares[i], true) : shares->shares[i].type);
    if (wants_digits && type.kind != KIND_TEXT) {
        need_values(shares, WATCH_VALUES, true);
        if (type.kind == KIND_FLOAT)
            need_values(shares, WATCH_DIGITS, true);
    }
    const Family family = kind_family(type.kind);
    const bool is_spelt = family == FAMILY_NUMBER || family == FAMILY_DATE;
    const bool is_text = needs_text(shares, type);
    shares->column->type = is_text ? (Type){KIND_TEXT} : type;
    if (shares->typing == TYPING_FULL && is_spelt && !is_text)
        shares->standardised = family;
    if (shares->typing != TYPING_NONE)
        report_widening(shares);
    // A lone input has none to disagree with, so only here is it told why its column became text.
    const Spelling *lone = &shares->shares[0].spelling;
    if (shares->count == 1 && shares->typing == TYPING_FULL && is_spelt && lone->is_unproved) {
        shares->column->concerns |= CONCERN_SPELLING;
        spelling_report(shares->builder, lone, SEVERITY_WARNING, shares->column->name, "they stay as typed, as text");
    }
}

/* The kind is given; a typed target still needs to know the digits and zones. */
static void measure_told_kind(const Shares *shares)
{
    Type *type = &shares->column->type;
    const Kind kind = type->kind;
    for (const Share *share = shares->shares; share < shares->shares + shares->count; share++) {
        const Spelling *spelling = &share->spelling;
        Type own = kind_family(spelling->declared.kind) == shares->standardised ? spelling->declared
                   : shares->standardised == FAMILY_DATE                        ? facts_date_type(spelling->facts)
                                                         : facts_number_type(spelling->facts, spelling->reading);
        own.kind = kind;
        *type = type_widen(*type, type_widen(own, (Type){kind, .whole_digits = share_type(share, true).whole_digits}));
    }
    if (kind == KIND_INTEGER || kind == KIND_DATE)
        type->scale = 0;
    if (shares->standardised == FAMILY_DATE && (kind == KIND_DATE || !type->zones))
        type->zones = ZONE_WALL;
    if (shares->typing == TYPING_NONE)
        return;
    need_values(shares, WATCH_VALUES, true);
    if (kind == KIND_DECIMAL && type->whole_digits + type->scale > DECIMAL_DIGITS)
        problems_add(shares->builder->problems, SEVERITY_ERROR, TOPIC_LIMIT, NULL, 0,
                     "\"%s\" needs more than the %d digits of a decimal", shares->column->name, DECIMAL_DIGITS);
}

static Type table_type(const Builder *builder, size_t column)
{
    const Input *target = builder->survey->target;
    const bool keeps_types = builder->plan->columns[column].in_target && target->location->format->is_database;
    return keeps_types ? input_declared(target, builder->target_columns[column]) : (Type){KIND_EMPTY};
}

/* Whether a clash of kinds is a refusal, and so must be looked for in every row. */
static bool is_strict(const Recipe *recipe)
{
    return recipe_choice(recipe, OPT_BY) == BY_POSITION || recipe_choice(recipe, OPT_ON_MISMATCH) == MISMATCH_ERROR;
}

static void decide_column(const Builder *builder, size_t index, Share *memory)
{
    const Plan *plan = builder->plan;
    PlanColumn *column = &plan->columns[index];
    const Destination *destination = plan->survey->destination;
    const bool is_written = index < plan->width;
    const Type kept = table_type(builder, index);
    const Family given = kind_family(column->typed ? column->type.kind : kept.kind);
    Shares shares = {.builder = builder,
                     .column = column,
                     .shares = memory,
                     .typing = is_written && destination ? destination->location->format->typing : TYPING_NONE,
                     .is_fixed = given != FAMILY_NONE,
                     .standardised = given == FAMILY_NUMBER || given == FAMILY_DATE ? given : FAMILY_NONE};
    if (column->role == ROLE_SOURCE && !shares.is_fixed) {
        column->type = (Type){KIND_TEXT};
        return;
    }
    gather_shares(&shares, index);
    if (column->typed && shares.standardised)
        measure_told_kind(&shares);
    else if (!shares.is_fixed)
        widen_from_values(&shares);
    else if (!column->typed)
        column->type = kept;
    if (is_written && !(column->typed && !shares.standardised))
        column_spell(&shares);
    if (is_written && !column->typed && column->holders > 1 && is_strict(builder->recipe)) {
        size_t earlier = 0, later = 0;
        shares.is_fixed = false;
        const bool is_proved = need_values(&shares, WATCH_VALUES, false);
        builder->plan->is_doubtful |= !is_proved && plan_find_clash(plan, index, &earlier, &later);
    }
}

void plan_kinds(Builder *builder)
{
    const Plan *plan = builder->plan;
    RECIPE_EACH(setting, builder->recipe, OPT_TYPE) {
        const size_t column = builder_find(builder, setting);
        if (column != PLAN_NONE)
            plan->columns[column].typed = kind_parse(setting->value, &plan->columns[column].type.kind);
    }
    g_autofree Share *memory = g_new0(Share, plan->input_count + 1);
    for (size_t column = 0; column < plan->column_count; column++)
        decide_column(builder, column, memory);
}
