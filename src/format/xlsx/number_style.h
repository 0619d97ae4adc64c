/* What a cell's format says about its number: a workbook stores dates and times as counts of days. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef enum { SHOWS_NUMBER, SHOWS_DATE, SHOWS_TIMESTAMP, SHOWS_TIME, SHOWS_DURATION } Shows;

/* All zero is a plain number. */
typedef struct {
    Shows shows;
    uint8_t whole_digits, scale; /* the least that a format of zeros alone shows: 00501, 1.10 */
} NumberStyle;

enum {
    SERIAL_OF_1970 = 25569,
    /* 1 March 1900. Excel counts a 29 February before it, which other programs do not. */
    FIRST_SOUND_SERIAL = 61,
};

NumberStyle number_style_built_in(uint32_t id);
NumberStyle number_style_of_code(const char *code);

/* Appends a stored number, which a NUL follows, in the standard spelling. False if it is not a number. */
bool number_style_write(NumberStyle style, bool counts_from_1904, Slice stored, Buffer *out);
