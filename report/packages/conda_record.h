/* Reads the records in a prefix's conda-meta. Nothing here touches the disk. */
#ifndef REPORT_PACKAGES_CONDA_RECORD_H
#define REPORT_PACKAGES_CONDA_RECORD_H

#include "report/packages/manifest.h"

struct conda_record {
    need_list needs;
    listed_file_list compiled;  /* relative to the prefix, without sizes */
    text_list metadata_folders; /* the dist-info and egg-info that it installed, likewise */
    const char *channel;
    bool requested;
};

/* The name, version and build in "NAME-VERSION-BUILD.json". False if it is no such name. */
bool conda_record_name(const char *file_name, struct package *package);

/* False if it is malformed. */
bool conda_record_read(const char *text, struct conda_record *record);

/* The size with which the file was installed, or 0. */
int64_t conda_record_size(const char *text, const char *path);

#endif
