#include "recipe/options.h"

#include "base/text.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define DELIMITERS CHOICES("comma", "semicolon", "tab", "pipe", "space")

enum { EACH = OPTION_PER_INPUT, MANY = OPTION_REPEATS, ONCE = OPTION_UNSAVED };

// clang-format off
static const Option options[OPTION_COUNT] = {
    [OPT_INPUTS] = {"inputs", 0, TAKES_PATH, MANY, "INPUT", "a file, folder, pattern, table or recipe to stack", NULL, "Inputs"},
    [OPT_FILES_FROM] = {"files-from", 0, TAKES_PATH, MANY, "LIST", "take inputs from a file, one to a line"},
    [OPT_EXCLUDE] = {"exclude", 0, TAKES_TEXT, MANY, "PATTERN", "leave out the inputs that match"},
    [OPT_FOR] = {"for", 0, TAKES_TEXT, MANY, "PATTERN", "apply the per-input options after it to the inputs that match"},
    [OPT_LABEL] = {"label", 0, TAKES_TEXT, EACH, "NAME", "what the source column calls the input"},

    [OPT_DELIMITER] = {"delimiter", 0, TAKES_CHARACTER, EACH, "CHAR", "the separator, in place of the one found", DELIMITERS, "Reading"},
    [OPT_QUOTE] = {"quote", 0, TAKES_CHARACTER, EACH, "CHAR", "the quote character; none reads quotes as text", CHOICES("none")},
    [OPT_ENCODING] = {"encoding", 0, TAKES_TEXT, EACH, "NAME", "the encoding, if not UTF-8, as iconv names it"},
    [OPT_HEADER_ROW] = {"header-row", 0, TAKES_COUNT, EACH, "N", "the header is on line N"},
    [OPT_NO_HEADER] = {"no-header", 0, TAKES_NOTHING, EACH, NULL, "the first row is data"},
    [OPT_SKIP_ROWS] = {"skip-rows", 0, TAKES_COUNT, EACH, "N", "skip N rows below the header"},
    [OPT_SKIP_FOOTER] = {"skip-footer", 0, TAKES_COUNT, EACH, "N", "skip the last N rows"},
    [OPT_NULL] = {"null", 0, TAKES_TEXT, EACH | MANY, "TEXT", "read TEXT as null"},
    [OPT_REJECTS] = {"rejects", 0, TAKES_PATH, 0, "FILE", "set bad rows aside in FILE and go on"},

    [OPT_BY] = {"by", 0, TAKES_CHOICE, 0, "HOW", "match columns by name or by position", CHOICES("name", "position"), "Matching columns"},
    [OPT_EXACT_NAMES] = {"exact-names", 0, TAKES_NOTHING, 0, NULL, "compare names byte by byte"},
    [OPT_MAP] = {"map", 0, TAKES_NAME_PAIR, EACH, "OLD=NEW", "put the input's column OLD, or #N, into column NEW"},
    [OPT_ACCEPT_SUGGESTIONS] = {"accept-suggestions", 0, TAKES_NOTHING, 0, NULL, "merge the columns that look like one"},
    [OPT_YES] = {"yes", 'y', TAKES_NOTHING, ONCE, NULL, "accept the pairing by position without asking"},
    [OPT_ACCEPT_HEADER] = {"accept-header", 0, TAKES_TEXT, MANY, "A,B", "accept the pairing by position for this header"},
    [OPT_PAD] = {"pad", 0, TAKES_NOTHING, 0, NULL, "by position, fill narrower inputs with nulls"},
    [OPT_ON_MISMATCH] = {"on-mismatch", 0, TAKES_CHOICE, 0, "WHAT", "when inputs differ in columns or kinds", CHOICES("warn", "error", "ignore")},
    [OPT_SEEN_COLUMNS] = {"seen-columns", 0, TAKES_NAMES, 0, "A,B", "report drift from these input columns"},

    [OPT_KEEP] = {"keep", 0, TAKES_CHOICE, 0, "WHICH", "keep all columns, or those that every input has", CHOICES("all", "common"), "Columns"},
    [OPT_COLUMNS] = {"columns", 0, TAKES_NAMES, 0, "A,B", "write exactly these columns, in this order"},
    [OPT_ORDER] = {"order", 0, TAKES_NAMES, 0, "A,B", "write these columns first"},
    [OPT_SELECT] = {"select", 0, TAKES_NAMES, EACH, "A,B", "take only these columns of the input"},
    [OPT_DROP] = {"drop", 0, TAKES_NAMES, EACH, "A,B", "take all but these columns of the input"},
    [OPT_FILL] = {"fill", 0, TAKES_PAIR, EACH, "COL=VALUE", "the value for inputs that lack COL"},
    [OPT_FILL_FROM] = {"fill-from", 0, TAKES_NAME_PAIR, EACH, "COL=OTHER", "where COL is lacking, copy the input's column OTHER"},
    [OPT_FILL_LABEL] = {"fill-label", 0, TAKES_NAMES, EACH, "COL", "where COL is lacking, use the input's label"},
    [OPT_FILL_MISSING] = {"fill-missing", 0, TAKES_TEXT, 0, "VALUE", "the value for every other lacking column"},
    [OPT_SOURCE] = {"source", 0, TAKES_NAME, 0, "COL", "add a last column with each row's label"},

    [OPT_DISTINCT] = {"distinct", 0, TAKES_NOTHING, 0, NULL, "keep only the first of equal rows", NULL, "Rows"},
    [OPT_DISTINCT_ON] = {"distinct-on", 0, TAKES_NAMES, 0, "A,B", "keep only the first row with each key"},
    [OPT_DUPLICATES] = {"duplicates", 0, TAKES_PATH, 0, "FILE", "save the dropped duplicates in FILE"},
    [OPT_DATE_COLUMN] = {"date-column", 0, TAKES_NAME, EACH, "COL", "the column that --from, --to and --last look at"},
    [OPT_FROM] = {"from", 0, TAKES_TEXT, EACH, "DATE", "keep rows from this date on"},
    [OPT_TO] = {"to", 0, TAKES_TEXT, EACH, "DATE", "keep rows up to and including this date"},
    [OPT_LAST] = {"last", 0, TAKES_TEXT, EACH, "SPAN", "keep rows of the last 12h, 7d, 2w, 3mo or 1y"},

    [OPT_TYPE] = {"type", 0, TAKES_PAIR, 0, "COL=KIND", "set a column's kind", CHOICES("text", "boolean", "integer", "decimal", "float", "date", "timestamp"), "Kinds and spellings"},
    [OPT_DATE_ORDER] = {"date-order", 0, TAKES_CHOICE, EACH, "ORDER", "how to read 03/04/26", CHOICES("auto", "dmy", "mdy", "ymd")},
    [OPT_DECIMAL] = {"decimal", 0, TAKES_CHOICE, EACH, "MARK", "the decimal mark, for reading 1.234", CHOICES("auto", "point", "comma")},

    [OPT_OUTPUT] = {"output", 'o', TAKES_PATH, 0, "TARGET", "write to a file, folder/ or table", NULL, "Output"},
    [OPT_FORMAT] = {"format", 0, TAKES_CHOICE, 0, "FORMAT", "the target's format, in place of its ending", CHOICES("csv", "tsv", "jsonl", "parquet", "xlsx", "sqlite")},
    [OPT_MODE] = {"mode", 0, TAKES_CHOICE, 0, "MODE", "what to do if the target exists", CHOICES("create", "append", "upsert", "truncate", "replace")},
    [OPT_FORCE] = {"force", 'f', TAKES_NOTHING, ONCE, NULL, "the same as --mode replace"},
    [OPT_KEY] = {"key", 0, TAKES_NAMES, 0, "A,B", "the columns by which upsert finds a row"},
    [OPT_ADD_COLUMNS] = {"add-columns", 0, TAKES_NOTHING, 0, NULL, "let an existing target gain columns"},
    [OPT_ALLOW_EMPTY] = {"allow-empty", 0, TAKES_NOTHING, 0, NULL, "let a result with no rows empty the target"},
    [OPT_OUT_DELIMITER] = {"out-delimiter", 0, TAKES_CHARACTER, 0, "CHAR", "the separator to write", DELIMITERS},
    [OPT_EXCEL] = {"excel", 0, TAKES_NOTHING, 0, NULL, "write CSV for Excel: byte-order mark, CRLF, no formulas"},
    [OPT_REPORT] = {"report", 0, TAKES_PATH, 0, "FILE", "write the full receipt as JSON"},

    [OPT_SAVE_RECIPE] = {"save-recipe", 0, TAKES_PATH, ONCE, "FILE", "save every decision as YAML", NULL, "Recipes and jobs"},
    [OPT_NAME] = {"name", 0, TAKES_TEXT, 0, "NAME", "the job's name"},
    [OPT_ONLY_NEW] = {"only-new", 0, TAKES_NOTHING, 0, NULL, "skip the inputs that this job has loaded before"},
    [OPT_EVERY] = {"every", 0, TAKES_TEXT, ONCE, "PERIOD", "schedule: 15m, hourly, daily, weekly or monthly"},
    [OPT_AT] = {"at", 0, TAKES_TEXT, ONCE, "HH:MM", "schedule: the time of day"},
    [OPT_CRON] = {"cron", 0, TAKES_TEXT, ONCE, "EXPR", "schedule: a cron expression"},
    [OPT_ENGINE] = {"engine", 0, TAKES_CHOICE, 0, "ENGINE", "run: here, or on Apache Spark", CHOICES("local", "spark")},
    [OPT_MASTER] = {"master", 0, TAKES_TEXT, 0, "URL", "run: the Spark master"},

    [OPT_INTERACTIVE] = {"interactive", 'i', TAKES_NOTHING, ONCE, NULL, "open the screen, even with -o", NULL, "General"},
    [OPT_NO_MOUSE] = {"no-mouse", 0, TAKES_NOTHING, ONCE, NULL, "leave the mouse to the terminal"},
    [OPT_THREADS] = {"threads", 0, TAKES_COUNT, 0, "N", "use N threads (default: the cores it may use)"},
    [OPT_JSON] = {"json", 0, TAKES_NOTHING, ONCE, NULL, "check, jobs: print JSON"},
    [OPT_DIALECT] = {"dialect", 0, TAKES_CHOICE, ONCE, "DIALECT", "sql: whose SQL to print", CHOICES("duckdb", "postgres", "sqlite", "spark")},
    [OPT_TOOL] = {"tool", 0, TAKES_TEXT, ONCE, "ID", "import: which Union tool"},
    [OPT_HELP] = {"help", 'h', TAKES_NOTHING, ONCE, NULL, "show this help"},
    [OPT_VERSION] = {"version", 0, TAKES_NOTHING, ONCE, NULL, "show the version"},
};
// clang-format on

const Option *option_get(OptionId id)
{
    return &options[id];
}

bool option_find(const char *name, OptionId *id)
{
    for (OptionId candidate = 0; candidate < OPTION_COUNT; candidate++) {
        if (strcmp(options[candidate].name, name) == 0) {
            *id = candidate;
            return true;
        }
    }
    return false;
}

const char *option_nearest(const char *name)
{
    const char *names[OPTION_COUNT];
    for (size_t i = 0; i < OPTION_COUNT; i++)
        names[i] = options[i].name;
    return text_nearest(name, names, OPTION_COUNT);
}

bool option_repeats(OptionId id)
{
    const Takes takes = options[id].takes;
    return (options[id].flags & OPTION_REPEATS) || takes == TAKES_NAMES || takes == TAKES_PAIR ||
           takes == TAKES_NAME_PAIR;
}

int option_choice(OptionId id, const char *value)
{
    const char *const *choices = options[id].choices;
    for (int i = 0; choices && choices[i]; i++)
        if (g_ascii_strcasecmp(choices[i], value) == 0)
            return i;
    return -1;
}
