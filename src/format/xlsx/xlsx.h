/* Excel workbooks. Each sheet is a table; the writer makes a workbook of one sheet. */
#pragma once

#include "format/format.h"

GPtrArray *xlsx_list_tables(const Location *location, Problems *problems);
Reader *xlsx_open_reader(const ReadRequest *request, Shape *shape, Problems *problems);
Writer *xlsx_open_writer(const WriteRequest *request, Problems *problems);

/* For a target, before it writes a new workbook over an old one. */

/* The names of all sheets, hidden, empty and chart sheets too, as owned strings; or NULL, with an error. */
GPtrArray *xlsx_sheet_names(const Location *location, Problems *problems);

/* Refuses if rewriting would lose more than the values of the sheet that `target` names (with none named, the only
 * sheet): any other sheet and, if `keeps_sheet` (append, upsert, truncate), formulas, charts, pictures or comments. */
bool xlsx_check_rewrite(const Location *target, bool keeps_sheet, Problems *problems);
