#include "format/header.h"

#include "base/text.h"
#include "value/date.h"
#include "value/number.h"

#include <inttypes.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100, PLAIN_WIDTH = 3, PREAMBLE_ROWS = 10 };

typedef enum { LOOK_EMPTY, LOOK_WORD, LOOK_NUMBER, LOOK_YEAR, LOOK_DATE } Look;

/* A row that is not empty. */
typedef struct {
    const HeadRow *row;
    size_t index;
    size_t filled; /* cells with a value */
    size_t extent; /* up to the last of them */
    bool after_gap;
} Line;

typedef struct {
    Line *lines;
    size_t count;
    size_t width; /* of the table, going by its rows */
} Head;

static void head_row_clear(gpointer data)
{
    g_ptr_array_unref(((HeadRow *)data)->cells);
}

GArray *head_rows_new(void)
{
    GArray *rows = g_array_new(false, false, sizeof(HeadRow));
    g_array_set_clear_func(rows, head_row_clear);
    return rows;
}

static const char *raw_cell(const Line *line, size_t column)
{
    return column < line->row->cells->len ? line->row->cells->pdata[column] : "";
}

static const char *cell(const Line *line, size_t column)
{
    const char *text = raw_cell(line, column);
    while (*text == ' ')
        text++;
    return text;
}

static Look look(const Line *line, size_t column)
{
    const Slice text = slice_of(cell(line, column));
    Number number;
    Date date;
    int64_t value = 0;
    if (text.size == 0)
        return LOOK_EMPTY;
    if (number_parse(text, MARK_POINT, &number) || number_parse(text, MARK_COMMA, &number))
        return text.size == 4 && number_to_int64(&number, &value) && value >= FIRST_YEAR && value <= LAST_YEAR
                   ? LOOK_YEAR
                   : LOOK_NUMBER;
    return date_scan(text, &date) ? LOOK_DATE : LOOK_WORD;
}

static Head head_of(const GArray *rows)
{
    Head head = {.lines = g_new0(Line, rows->len + 1)};
    size_t widest = 0;
    for (size_t i = 0; i < rows->len; i++) {
        Line line = {.row = &g_array_index(rows, HeadRow, i), .index = i};
        for (size_t column = 0; column < line.row->cells->len; column++) {
            line.filled += *cell(&line, column) != '\0';
            line.extent = *cell(&line, column) ? column + 1 : line.extent;
        }
        if (line.filled == 0)
            continue;
        line.after_gap = head.count > 0 && line.row->line > head.lines[head.count - 1].row->line + 1;
        head.lines[head.count++] = line;
        // The second widest, since one row may be a bad one.
        head.width = MAX(head.width, MIN(widest, line.extent));
        widest = MAX(widest, line.extent);
    }
    if (head.width <= 1)
        head.width = widest;
    return head;
}

static bool is_caption(const Line *line)
{
    return g_str_has_suffix(cell(line, 0), ":") && line->filled <= 2;
}

static bool spans_table(const Head *head, const Line *line)
{
    const bool lacks_only_corner = line->filled + 1 == line->extent && !*cell(line, 0);
    return line->extent >= head->width && (2 * line->filled > head->width || lacks_only_corner) &&
           !(is_caption(line) && head->width > 1 && look(line, 1) != LOOK_EMPTY &&
             !g_str_has_suffix(cell(line, 1), ":"));
}

/* Years and dates name columns too, unless the same stands below them. */
static bool looks_like_data(const Head *head, size_t at)
{
    const Line *line = &head->lines[at];
    for (size_t column = 0; column < line->extent; column++) {
        const Look own = look(line, column);
        if (own == LOOK_NUMBER || (own > LOOK_NUMBER && at + 1 < head->count && look(line + 1, column) == own))
            return true;
    }
    return false;
}

/* Whether a word stands above a number or date, or a year or date above a number. */
static bool heads_values(const Head *head, size_t at)
{
    for (size_t below = at + 1; below < MIN(head->count, at + PLAIN_HEAD_ROWS); below++) {
        for (size_t column = 0; column < head->lines[at].extent; column++) {
            const Look name = look(&head->lines[at], column), value = look(&head->lines[below], column);
            if (name == LOOK_WORD ? value >= LOOK_NUMBER : name > LOOK_NUMBER && value == LOOK_NUMBER)
                return true;
        }
    }
    return false;
}

static bool reads_as_prose(const Line *line)
{
    for (size_t column = 0; column < line->extent; column++)
        if (look(line, column) >= LOOK_NUMBER || raw_cell(line, column)[0] == ' ')
            return true;
    return is_caption(line) || g_str_has_prefix(cell(line, 0), "# ") || strstr(cell(line, 0), ": ");
}

typedef enum { VERDICT_FIRST, VERDICT_CANDIDATE, VERDICT_UNSURE } Verdict;

/* The rows above `at` do not span the table: are they titles, or is the first a header with unnamed columns? */
static Verdict judge_preamble(const Head *head, size_t at)
{
    const Line *first = head->lines, *candidate = &head->lines[at];
    const bool is_lone_title = first->filled == 1 && first->extent == 1;
    if (looks_like_data(head, at))
        return (is_lone_title && (head->width >= PLAIN_WIDTH || candidate->after_gap)) || is_caption(first)
                   ? VERDICT_UNSURE
                   : VERDICT_FIRST;

    bool all_lone = true, has_gap = false, could_be_data = false;
    for (size_t i = 0; i < at; i++) {
        all_lone &= head->lines[i].filled == 1;
        has_gap |= head->lines[i + 1].after_gap;
        could_be_data |= look(&head->lines[i], 0) == LOOK_NUMBER;
    }
    const bool contrasts = heads_values(head, at), is_prose = reads_as_prose(first);
    const bool same_fields = first->row->cells->len == candidate->row->cells->len;
    const bool is_phrase = strchr(cell(first, 0), ' ') && !reads_as_prose(candidate);
    bool is_sure = false;
    if (all_lone)
        is_sure = contrasts || has_gap || is_phrase || (same_fields && head->width >= PLAIN_WIDTH);
    else if (is_lone_title || is_prose)
        is_sure = contrasts || candidate->after_gap || is_caption(&head->lines[at - 1]);
    else
        is_sure = contrasts && (candidate->after_gap || 2 * first->filled <= head->width || (at == 1 && !same_fields));
    if (is_sure && !could_be_data)
        return VERDICT_CANDIDATE;
    return is_lone_title || is_prose ? VERDICT_UNSURE : VERDICT_FIRST;
}

/* Above a table of one or two columns, titles are as wide as the table. Only an empty line and a second header show
 * them. */
static size_t header_after_gap(const Head *head)
{
    const bool may_be_title = head->width < PLAIN_WIDTH && (reads_as_prose(head->lines) || head->width == 1);
    for (size_t at = 1; may_be_title && at < MIN(head->count, PREAMBLE_ROWS); at++) {
        if (head->lines[at].after_gap)
            return !looks_like_data(head, at) && heads_values(head, at) &&
                           strcmp(cell(head->lines, 0), cell(&head->lines[at], 0)) != 0 &&
                           (head->width > 1 || at == 1 || strchr(cell(head->lines, 0), ' '))
                       ? at
                       : 0;
    }
    return 0;
}

static bool choose_header(const Head *head, const char *shown, size_t *chosen, Problems *problems)
{
    size_t at = 0;
    while (at < head->count && !spans_table(head, &head->lines[at]))
        at++;
    Verdict verdict = at == 0 || at == head->count ? VERDICT_FIRST : judge_preamble(head, at);
    if (at == 0 && (at = header_after_gap(head)) > 0)
        verdict = VERDICT_UNSURE;

    const uint64_t first_line = head->lines[0].row->line;
    *chosen = verdict == VERDICT_CANDIDATE ? at : 0;
    if (verdict == VERDICT_UNSURE) {
        problem_set_remedy(problems_add(problems, SEVERITY_ERROR, TOPIC_HEADER, shown, first_line,
                                        "cannot tell whether this line is the header, or a title above line %" PRIu64,
                                        head->lines[at].row->line),
                           "give the header's line with --header-row N");
        return false;
    }
    if (verdict == VERDICT_CANDIDATE) {
        g_autofree char *title = text_excerpt(slice_of(cell(head->lines, 0)));
        problem_set_remedy(problems_add(problems, SEVERITY_NOTE, TOPIC_HEADER, shown, head->lines[at].row->line,
                                        "took this line as the header, and skipped %zu title line%s above it (\"%s\")",
                                        at, text_plural(at), title),
                           "--header-row N chooses another");
    } else if (looks_like_data(head, 0)) {
        problem_set_remedy(problems_add(problems, SEVERITY_WARNING, TOPIC_HEADER, shown, first_line,
                                        "the header looks like a row of data"),
                           "if it is one, use --no-header");
    }
    return true;
}

static bool find_told_header(const Head *head, uint64_t told, const char *shown, size_t *chosen, Problems *problems)
{
    for (*chosen = 0; *chosen < head->count; ++*chosen)
        if (head->lines[*chosen].row->line == told)
            return true;
    problem_set_remedy(problems_add(problems, SEVERITY_ERROR, TOPIC_HEADER, shown, told, "no row starts on this line"),
                       "--header-row takes the header's line, counting from 1");
    return false;
}

static void number_columns(const Head *head, Header *header)
{
    size_t width = 0;
    for (size_t i = 0; i < head->count; i++)
        width = MAX(width, head->lines[i].extent);
    for (size_t column = 0; column < width; column++)
        g_ptr_array_add(header->names, g_strdup_printf("column_%zu", column + 1));
}

bool header_is_plain(const GArray *rows)
{
    const Head head = head_of(rows);
    const Line *first = head.lines;
    bool is_plain = head.count >= PLAIN_HEAD_ROWS && first->filled >= PLAIN_WIDTH && first->filled == first->extent &&
                    first->extent == first->row->cells->len;
    for (size_t i = 1; i < head.count; i++)
        is_plain = is_plain && head.lines[i].row->cells->len == first->extent && !head.lines[i].after_gap;
    is_plain = is_plain && !looks_like_data(&head, 0);
    g_free(head.lines);
    return is_plain;
}

bool header_find(const GArray *rows, const Recipe *settings, const char *shown, Header *header, Problems *problems)
{
    const Head head = head_of(rows);
    g_autofree Line *lines = head.lines;
    const uint32_t told = recipe_count(settings, OPT_HEADER_ROW);
    const bool has_header = head.count > 0 && !recipe_has(settings, OPT_NO_HEADER);
    size_t chosen = 0;
    if (told ? !find_told_header(&head, told, shown, &chosen, problems)
             : has_header && !choose_header(&head, shown, &chosen, problems))
        return false;

    *header = (Header){.names = g_ptr_array_new_with_free_func(g_free)};
    if (has_header || told) {
        for (size_t column = 0; column < lines[chosen].row->cells->len; column++)
            g_ptr_array_add(header->names,
                            g_strdup(*cell(&lines[chosen], column) ? raw_cell(&lines[chosen], column) : ""));
        header->line = lines[chosen].row->line;
        header->first_data = lines[chosen].index + 1;
    } else {
        number_columns(&head, header);
    }
    return true;
}
