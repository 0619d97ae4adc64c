/* Parquet, through DuckDB. Nested values are read as JSON text, and binary ones as hex. */
#pragma once

#include "format/format.h"

Reader *parquet_open_reader(const ReadRequest *request, Shape *shape, Problems *problems);
Writer *parquet_open_writer(const WriteRequest *request, Problems *problems);
