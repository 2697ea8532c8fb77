/* Times and sizes as people read them. */
#ifndef REPORT_BASE_UNITS_H
#define REPORT_BASE_UNITS_H

#include <stdint.h>

double units_seconds(int64_t nanoseconds);
const char *units_duration(double seconds); /* "40 ms", "2.5 s", "12m 04s", "3h 20m" */
const char *units_bytes(uint64_t bytes);    /* "133 B", "9.0 kB", "555 MB" */

/* As nvidia-smi, Docker and the frameworks count memory: "64 MiB", "23.7 GiB" */
const char *units_memory(int64_t bytes);

#endif
