/* Text as one YAML document, with its size held within bounds. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

#include <yaml.h>

/* On success the document has a root, and the caller deletes it. Errors name `file` and the line. */
bool document_parse(Slice text, const char *file, yaml_document_t *document, Problems *problems);
