/* DuckDB's C API, loaded on first use. */
#pragma once

#include "base/problem.h"

#include <duckdb.h>

// clang-format off
#define DUCK_FUNCTIONS(X) \
    X(create_config) X(set_config) X(destroy_config) X(open_ext) X(close) X(connect) X(disconnect) X(free) \
    X(query) X(prepare) X(prepare_error) X(destroy_prepare) X(execute_prepared_streaming) X(arrow_scan) \
    X(result_error) X(destroy_result) X(row_count) X(column_count) X(column_logical_type) X(value_varchar) \
    X(value_int64) X(fetch_chunk) X(destroy_data_chunk) X(data_chunk_get_size) X(data_chunk_get_vector) \
    X(vector_get_data) X(vector_get_validity) X(list_vector_get_child) X(struct_vector_get_child) \
    X(get_type_id) X(logical_type_get_alias) X(destroy_logical_type) X(decimal_width) X(decimal_scale) \
    X(decimal_internal_type) X(list_type_child_type) X(struct_type_child_count) X(struct_type_child_name) \
    X(struct_type_child_type)
// clang-format on

typedef struct {
#define X(name) __typeof__(duckdb_##name) *(name);
    DUCK_FUNCTIONS(X)
#undef X
} DuckApi;

/* Filled once either function below has succeeded. */
extern DuckApi duck;

/* A database in memory that downloads nothing and leaves no file. The caller closes it. NULL with an error. */
duckdb_database duck_open(unsigned threads, const char *shown, Problems *problems);
/* A new connection to a database that all readers share, whose queries run on the thread that fetches them. */
duckdb_connection duck_connect_reader(const char *shown, Problems *problems);

/* Adds DuckDB's message about the file open as `fd`, as "cannot ACTION: ...", and returns false. */
bool duck_fail(Problems *problems, const char *shown, int fd, const char *action, const char *message);
