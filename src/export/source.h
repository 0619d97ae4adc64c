/* Where the SQL finds an input's rows: a table, or a file and the way to read it. */
#pragma once

#include "export/draft.h"

typedef struct {
    const char *path;      /* as a literal */
    const char *reader;    /* DuckDB's function or Spark's format */
    const char *arguments; /* all that follows the path: "", or text that starts with a comma */
    const char *columns;   /* Spark's list of them, or "" */
    const char *filter;    /* the condition that leaves out the rows which rowstack skips as empty, or NULL */
} Source;

/* Refuses an input that the dialect would not read as rowstack does. All NULL unless the draft reads files. */
Source source_of(Draft *draft, size_t index);
/* Whether the SQL meets the input's columns in the types that it declares, rather than as text. */
bool source_is_typed(const Draft *draft, const Input *input);
/* Whether the input is a table of the database that the SQL runs in. */
bool source_is_table(const Draft *draft, const Input *input);
/* The input's name in the SQL, quoted, and unlike those in `taken` unless it is a table already. */
const char *source_table_name(Draft *draft, const Input *input, Namespace *taken);
/* An entry of DuckDB's WITH, which may read several `paths` alike; or Spark's CREATE VIEW. */
const char *source_definition(Draft *draft, const Source *source, const char *table, const GPtrArray *paths);
