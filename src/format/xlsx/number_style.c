#include "format/xlsx/number_style.h"

#include "format/real_text.h"
#include "value/calendar.h"
#include "value/kind.h"

#include <inttypes.h>
#include <math.h>

enum {
    DAYS_1900_TO_1904 = 1462,
    SERIAL_OF_10000 = 2958466,
    MILLISECONDS_PER_DAY = SECONDS_PER_DAY * 1000,
    MOST_ZEROS = 40,
};

static const char DIGITS[] = "0123456789";

NumberStyle number_style_built_in(uint32_t id)
{
    // From 27 on, most are for East Asian and Thai calendars.
    static const struct {
        uint32_t first, last;
        Shows shows;
    } ranges[] = {
        {14, 17, SHOWS_DATE},      {18, 21, SHOWS_TIME}, {22, 22, SHOWS_TIMESTAMP}, {27, 31, SHOWS_DATE},
        {32, 35, SHOWS_TIME},      {36, 36, SHOWS_DATE}, {45, 45, SHOWS_TIME},      {46, 46, SHOWS_DURATION},
        {47, 47, SHOWS_TIME},      {50, 58, SHOWS_DATE}, {71, 74, SHOWS_DATE},      {75, 76, SHOWS_TIME},
        {77, 77, SHOWS_TIMESTAMP}, {78, 78, SHOWS_TIME}, {79, 79, SHOWS_DURATION},  {80, 80, SHOWS_TIME},
        {81, 81, SHOWS_DATE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (id >= ranges[i].first && id <= ranges[i].last)
            return (NumberStyle){ranges[i].shows};
    return id == 2 ? number_style_of_code("0.00") : (NumberStyle){0};
}

/* The code's first section in lower case, less its literal text, colours and locale. A duration's unit becomes '['. */
static char *placeholders_of(const char *code)
{
    GString *kept = g_string_new(NULL);
    for (const char *at = code; *at && *at != ';'; at += *at != '\0') {
        if (*at == '[' && strspn(at + 1, "hmsHMS") > 0 && at[1 + strspn(at + 1, "hmsHMS")] == ']')
            g_string_append_c(kept, '[');
        if (*at == '"' || *at == '[')
            at = strchrnul(at + 1, *at == '"' ? '"' : ']');
        else if (strchr("\\_*", *at))
            at++;
        else
            g_string_append_c(kept, g_ascii_tolower(*at));
    }
    g_string_replace(kept, "general", "#", 0);
    return g_string_free(kept, false);
}

NumberStyle number_style_of_code(const char *code)
{
    const size_t whole = strspn(code, "0"), scale = code[whole] == '.' ? strspn(code + whole + 1, "0") : 0;
    if (strlen(code) == whole + (scale > 0) + scale && strlen(code) <= MOST_ZEROS)
        return (NumberStyle){SHOWS_NUMBER, (uint8_t)whole, (uint8_t)scale};

    g_autofree char *placeholders = placeholders_of(code);
    if (strchr(placeholders, '['))
        return (NumberStyle){SHOWS_DURATION};
    // Digits before any letter make it a number with a unit: 0.0 m
    const char *first = strpbrk(placeholders, "0#?ymdhs");
    if (!first || !g_ascii_isalpha(*first))
        return (NumberStyle){0};
    if (!strpbrk(placeholders, "hs"))
        return (NumberStyle){SHOWS_DATE};
    return (NumberStyle){strpbrk(placeholders, "yd") || strstr(placeholders, "mmm") ? SHOWS_TIMESTAMP : SHOWS_TIME};
}

static void write_clock(int64_t milliseconds, Buffer *out)
{
    const int64_t seconds = milliseconds / 1000;
    char text[48];
    const int size = g_snprintf(text, sizeof text, "%02" PRId64 ":%02d:%02d.%03d", seconds / 3600,
                                (int)(seconds / 60 % 60), (int)(seconds % 60), (int)(milliseconds % 1000));
    buffer_append(out, (Slice){text, (size_t)size - (milliseconds % 1000 == 0 ? strlen(".000") : 0)});
}

static void write_day(int64_t serial, int64_t milliseconds, bool with_clock, Buffer *out)
{
    const int64_t days = serial - SERIAL_OF_1970 + (serial < FIRST_SOUND_SERIAL - 1);
    Date date = date_from_wall_seconds(days * SECONDS_PER_DAY + milliseconds / 1000);
    if (serial == FIRST_SOUND_SERIAL - 1)
        date.day = 29;
    const char fraction[] = {DIGITS[milliseconds / 100 % 10], DIGITS[milliseconds / 10 % 10],
                             DIGITS[milliseconds % 10]};
    date.fraction = (Slice){fraction, milliseconds % 1000 == 0 ? 0 : sizeof fraction};
    date.clock = with_clock ? CLOCK_24 : CLOCK_NONE;
    date_write(&date, (DateStyle){0}, out);
}

/* Rounds to the millisecond, as Excel does: the rest is the error of binary fractions. False if it is no time. */
static bool write_time(Shows shows, bool counts_from_1904, double days, Buffer *out)
{
    if (fabs(days) >= SERIAL_OF_10000)
        return false;
    const int64_t total = llround(days * MILLISECONDS_PER_DAY), milliseconds = total % MILLISECONDS_PER_DAY;
    const int64_t serial = total / MILLISECONDS_PER_DAY + (counts_from_1904 ? DAYS_1900_TO_1904 : 0);
    const bool is_day = total >= 0 && serial > 0 && serial < SERIAL_OF_10000;
    // A clock's format hides whole days. Those of a year or more are a date; fewer, a sum of hours.
    if (shows == SHOWS_DURATION || (shows == SHOWS_TIME && fabs(days) < 366) || (serial == 0 && total > 0)) {
        if (total < 0)
            buffer_append_byte(out, '-');
        write_clock(ABS(total), out);
    } else if (is_day) {
        write_day(serial, milliseconds, shows != SHOWS_DATE || milliseconds > 0, out);
    } else {
        return false;
    }
    return true;
}

/* Whether the text is already the shortest for its number; or a whole number, of which no digit may change. */
static bool is_plain(Slice stored)
{
    const char *digits = stored.data + (stored.data[0] == '-');
    const size_t whole = strspn(digits, DIGITS), scale = digits[whole] == '.' ? strspn(digits + whole + 1, DIGITS) : 0;
    if (whole == 0 || (whole > 1 && digits[0] == '0') ||
        digits + whole + (scale > 0) + scale != stored.data + stored.size)
        return false;
    return scale == 0 || (whole + scale <= FLOAT_DIGITS && stored.data[stored.size - 1] != '0');
}

/* Pads the number that starts at `start` and ends the buffer. It never rounds. */
static void add_zeros(NumberStyle style, size_t start, Buffer *out)
{
    *buffer_reserve(out, 2 * MOST_ZEROS + 1) = '\0';
    char *digits = out->data + start + (out->data[start] == '-');
    const size_t size = strlen(digits), whole = strspn(digits, DIGITS);
    if (strchr(digits, 'e'))
        return;
    if (whole < style.whole_digits) {
        memmove(digits + (style.whole_digits - whole), digits, size);
        memset(digits, '0', style.whole_digits - whole);
        out->size += style.whole_digits - whole;
    }
    if (style.scale > 0 && whole == size)
        buffer_append_byte(out, '.');
    for (size_t scale = whole == size ? 0 : size - whole - 1; scale < style.scale; scale++)
        buffer_append_byte(out, '0');
}

bool number_style_write(NumberStyle style, bool counts_from_1904, Slice stored, Buffer *out)
{
    const size_t start = out->size;
    if (style.shows == SHOWS_NUMBER && is_plain(stored)) {
        buffer_append(out, stored);
    } else {
        char *end = NULL;
        const double value = g_ascii_strtod(stored.data, &end);
        if (end == stored.data || end[strspn(end, " \t\r\n")] != '\0')
            return false;
        if (!isfinite(value))
            style = (NumberStyle){0};
        if (style.shows == SHOWS_NUMBER || !write_time(style.shows, counts_from_1904, value, out))
            real_write_double(value, out);
    }
    if (style.whole_digits > 1 || style.scale > 0)
        add_zeros(style, start, out);
    return true;
}
