/* The plan: the mapping grid and its problems, as a pure function of recipe and survey.
 *
 * The screen, `check`, the SQL, the lessons and the run all read it. It holds its own copies of both, is shared by
 * count and never changes, so any thread may read it. Building one reads no file. */
#pragma once

#include "plan/names.h"
#include "survey/survey.h"

#define PLAN_NONE NAME_NOT_FOUND

typedef enum {
    FEED_ABSENT, /* the input lacks the column: null */
    FEED_COLUMN, /* the input's own column */
    FEED_COPY,   /* --fill-from */
    FEED_VALUE,  /* --fill, --fill-label, --fill-missing or the source column */
} FeedKind;

/* What one input puts into one column. */
typedef struct {
    const char *value; /* FEED_VALUE; NULL where null was accepted as settled */
    uint32_t column;   /* FEED_COLUMN and FEED_COPY: the input's column */
    uint8_t kind;      /* FeedKind */
    uint8_t holds;     /* the Kind of this input's values */
    uint8_t respell;   /* FAMILY_DATE or FAMILY_NUMBER if such values are rewritten, else FAMILY_NONE */
    uint8_t reading;   /* the DateOrder or DecimalMark that they are read with */
} Feed;

typedef enum {
    ROLE_OUTPUT,
    ROLE_SOURCE,   /* the output's --source column */
    ROLE_LEFT_OUT, /* by --keep common or --columns */
    ROLE_DROPPED,  /* by --drop or --select; a column that only some inputs drop stands twice */
} Role;

/* What is still to be decided about a column, whatever --on-mismatch says. */
enum {
    CONCERN_MISSING = 1, /* an input lacks it, and nothing fills it */
    CONCERN_KINDS = 2,   /* inputs hold different families */
    CONCERN_TWIN = 4,    /* a suggestion would merge it into another */
    CONCERN_SPELLING = 8 /* an input cannot prove its day-month order or decimal mark */
};

typedef struct {
    const char *name;
    Role role;
    Type type;
    bool typed;     /* by --type, so a value that does not fit is a bad row */
    bool mapped;    /* some input's column came here by --map or an accepted suggestion */
    bool in_target; /* the existing target has it */
    unsigned concerns;
    size_t holders;    /* inputs that have it of their own */
    size_t first_seen; /* its place before --order and --columns; by position, the number of its pair */
    /* How respelt values are written: the standard way, unless an existing target has its own. */
    DateStyle date_style;
    DecimalMark mark;
} PlanColumn;

/* An end of a date range, included, as date_wall_seconds counts and as an instant. */
typedef struct {
    bool is_set;
    int64_t wall, instant;
    int32_t nanoseconds;
} Bound;

typedef struct {
    bool is_set;
    uint32_t column; /* the input's */
    DateOrder order;
    Bound from, to;
} DateFilter;

typedef struct {
    Recipe *settings; /* its per-input settings */
    Feed *feeds;      /* per plan column */
    size_t layout;    /* PLAN_NONE if it has no columns: empty, failed or not opened yet */
    DateFilter filter;
    uint8_t *needs; /* per column of the input, the Watch that the output depends on and lacks; NULL if none does */
} PlanInput;

/* Inputs with the same header that are mapped alike. */
typedef struct {
    size_t first_input;
    size_t input_count;
    bool confirmed; /* false while its pairing by position waits for a yes */
} Layout;

/* Two columns that are probably one. */
typedef struct {
    size_t from, into; /* plan columns; `into` keeps its name */
    char *reason;      /* "two letters swapped, never in the same file" */
} Suggestion;

typedef struct {
    Recipe *recipe;
    Survey *survey;

    PlanColumn *columns; /* the output's, in order; then those left out and dropped */
    size_t width;        /* of the output */
    size_t column_count;
    PlanInput *inputs; /* one for each of the survey's; and after those one for the target, which has only needs */
    size_t input_count;
    Layout *layouts;
    size_t layout_count;

    GArray *suggestions; /* of Suggestion: those still open */
    GArray *distinct;    /* of size_t: the columns that tell rows apart; empty for UNION ALL */
    GArray *keys;        /* of size_t: upsert's columns */
    Dialect dialect;     /* of delimited output */

    Problems *problems;  /* the survey's and the inputs' too. With an error, the plan can be shown but not run. */
    GArray *unmatched;   /* of size_t: places in the recipe of settings that match nothing */
    bool is_provisional; /* the output depends on facts that are not proved */
    bool is_doubtful;    /* and proving them is likely to change it */

    NameIndex names; /* of the columns that are not dropped */
    GStringChunk *strings;
    GPtrArray *own_settings; /* the recipes that the inputs share */
} Plan;

/* Never NULL. Inputs that are not sampled yet contribute nothing. */
Plan *plan_build(const Recipe *recipe, const Survey *survey);
Plan *plan_ref(Plan *plan);
void plan_unref(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_unref)

static inline const Feed *plan_feed(const Plan *plan, size_t input, size_t column)
{
    return &plan->inputs[input].feeds[column];
}

/* The column that an option would mean by this name, or PLAN_NONE. Dropped columns are not found. */
size_t plan_find_column(const Plan *plan, const char *name);
/* Whether two plans of one recipe write the same delimited text. */
bool plan_same_output(const Plan *a, const Plan *b);
