/* The one table of options. It gives the parser, --help, the recipe's keys, the screen's commands and the completions.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    /* Inputs */
    OPT_INPUTS, /* a command's operands */
    OPT_FILES_FROM,
    OPT_EXCLUDE,
    OPT_FOR, /* never a setting: it is the scope of those after it */
    OPT_LABEL,
    /* Reading */
    OPT_DELIMITER,
    OPT_QUOTE,
    OPT_ENCODING,
    OPT_HEADER_ROW,
    OPT_NO_HEADER,
    OPT_SKIP_ROWS,
    OPT_SKIP_FOOTER,
    OPT_NULL,
    OPT_REJECTS,
    /* Matching */
    OPT_BY,
    OPT_EXACT_NAMES,
    OPT_MAP,
    OPT_ACCEPT_SUGGESTIONS,
    OPT_YES,
    OPT_ACCEPT_HEADER,
    OPT_PAD,
    OPT_ON_MISMATCH,
    OPT_SEEN_COLUMNS,
    /* Columns */
    OPT_KEEP,
    OPT_COLUMNS,
    OPT_ORDER,
    OPT_SELECT,
    OPT_DROP,
    OPT_FILL,
    OPT_FILL_FROM,
    OPT_FILL_LABEL,
    OPT_FILL_MISSING,
    OPT_SOURCE,
    /* Rows */
    OPT_DISTINCT,
    OPT_DISTINCT_ON,
    OPT_DUPLICATES,
    OPT_DATE_COLUMN,
    OPT_FROM,
    OPT_TO,
    OPT_LAST,
    /* Kinds */
    OPT_TYPE,
    OPT_DATE_ORDER,
    OPT_DECIMAL,
    /* Output */
    OPT_OUTPUT,
    OPT_FORMAT,
    OPT_MODE,
    OPT_FORCE, /* never a setting: it stands for --mode replace */
    OPT_KEY,
    OPT_ADD_COLUMNS,
    OPT_ALLOW_EMPTY,
    OPT_OUT_DELIMITER,
    OPT_EXCEL,
    OPT_REPORT,
    /* Recipes and jobs */
    OPT_SAVE_RECIPE,
    OPT_NAME,
    OPT_ONLY_NEW,
    OPT_EVERY,
    OPT_AT,
    OPT_CRON,
    OPT_ENGINE,
    OPT_MASTER,
    /* General */
    OPT_INTERACTIVE,
    OPT_NO_MOUSE,
    OPT_THREADS,
    OPT_JSON,
    OPT_DIALECT,
    OPT_TOOL,
    OPT_HELP,
    OPT_VERSION,
    OPTION_COUNT
} OptionId;

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_PATH,      /* relative to the recipe that holds it */
    TAKES_COUNT,     /* a whole number */
    TAKES_CHOICE,    /* one of `choices` */
    TAKES_CHARACTER, /* one ASCII character, or one of `choices` */
    TAKES_NAME,      /* one column: Setting.name */
    TAKES_NAMES,     /* A,B: a setting for each */
    TAKES_PAIR,      /* COL=VALUE: Setting.name and value; the value is one of `choices`, if there are any */
    TAKES_NAME_PAIR, /* COL=COL */
} Takes;

enum {
    OPTION_PER_INPUT = 1, /* --for scopes it */
    OPTION_REPEATS = 2,   /* each use adds a value; lists of names and pairs always do */
    OPTION_UNSAVED = 4,   /* about this invocation, so no key of a recipe */
};

typedef struct {
    const char *name; /* the long option and the recipe's key */
    char letter;      /* or 0 */
    Takes takes;
    unsigned flags;
    const char *argument; /* its name in help, or NULL */
    const char *help;
    const char *const *choices; /* ends in NULL, in the order of the matching enum; the first is the default */
    const char *heading;        /* of the section of help that starts here, or NULL */
} Option;

typedef enum { BY_NAME, BY_POSITION } MatchBy;
typedef enum { KEEP_ALL, KEEP_COMMON } Keep;
typedef enum { MISMATCH_WARN, MISMATCH_ERROR, MISMATCH_IGNORE } OnMismatch;
typedef enum { MODE_CREATE, MODE_APPEND, MODE_UPSERT, MODE_TRUNCATE, MODE_REPLACE } WriteMode;
typedef enum { ENGINE_LOCAL, ENGINE_SPARK } Engine;
typedef enum { SQL_DUCKDB, SQL_POSTGRES, SQL_SQLITE, SQL_SPARK } SqlDialect;

const Option *option_get(OptionId id);
bool option_find(const char *name, OptionId *id);
/* The name of the option most like an unknown one. */
const char *option_nearest(const char *name);
/* Whether a recipe may hold several settings of it in one scope. */
bool option_repeats(OptionId id);
/* The place of `value` among the option's choices, or -1. */
int option_choice(OptionId id, const char *value);
