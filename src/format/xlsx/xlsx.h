/* What a target must know before it writes a new workbook over an old one. The writer makes one sheet, of values. */
#pragma once

#include "input/location.h"

/* The names of all sheets, hidden, empty and chart sheets too, as owned strings; or NULL, with an error. */
GPtrArray *xlsx_sheet_names(const Location *workbook, Problems *problems);

/* Refuses if rewriting would lose more than the values of the sheet that `target` names (with none named, the only
 * sheet): any other sheet and, if `keeps_sheet` (append, upsert, truncate), formulas, charts, pictures or comments. */
bool xlsx_check_rewrite(const Location *target, bool keeps_sheet, Problems *problems);
