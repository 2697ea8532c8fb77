/* SHA-256, by which other tools name their folders. It guards nothing here. */
#ifndef REPORT_BASE_SHA256_H
#define REPORT_BASE_SHA256_H

#include <stdint.h>

/* The first 64 bits of the text's digest. */
uint64_t sha256_start(const char *text);

#endif
