/* Checks that are too large to share a file with the rest of their rule. Each has a file here. */
#ifndef REPORT_DIAGNOSE_RULES_PARTS_H
#define REPORT_DIAGNOSE_RULES_PARTS_H

#include "report/diagnose/rules/base/rule.h"

rule_check check_driver_dropped_gpu;  /* driver-mismatch */
rule_check check_driver_predates_gpu; /* driver-too-old */
rule_check check_driver_lookups;      /* driver-too-old */
rule_check check_driver_refusal;      /* no-device */
rule_check check_library_lookups;     /* wrong-version */
rule_check check_two_releases;        /* wheel-clash */
rule_check check_bad_bytecode;        /* broken-file */
rule_check check_plugins;             /* package-mismatch */
rule_check check_old_cudnn;           /* package-mismatch */
rule_check check_python_conflicts;    /* package-mismatch */
rule_check check_lost_libraries;      /* broken-build */
rule_check check_lost_modules;        /* broken-build */
rule_check check_own_search;          /* off-path */
rule_check check_absent_requirements; /* library-missing */
rule_check check_unopened_libraries;  /* library-missing */
rule_check check_two_copies;          /* mixed-install */
rule_check check_other_cuda;          /* mixed-install */
rule_check check_compiler_caches;     /* jit-cache */
rule_check check_failed_builds;       /* toolchain-missing */

/* Whether the program asked for a library of the driver by a path. */
bool problem_is_own_search(const struct problem *problem);

/* jit-stall. The second adds what changed in the key of a verdict's `miss`, and advice on that. */
rule_check check_small_misses;
void finding_say_miss(struct finding *finding, const struct cache_verdict *verdict);

#endif
