/* Judges a file of weights by its size, its first bytes and its last. */
#ifndef REPORT_MACHINE_STATE_WEIGHTS_FILE_H
#define REPORT_MACHINE_STATE_WEIGHTS_FILE_H

#include "report/machine/host_state.h"

/* The format that a file's name promises: "safetensors", "PyTorch", "GGUF", "ONNX", "HDF5" or NULL.
 */
const char *weights_format_of_name(const char *path);

/* The one whose reader wrote the message, or NULL. */
const char *weights_format_of_message(const char *message);

/* A file that cannot be read, or in which nothing can be seen to be wrong, counts as sound. */
struct weights_file weights_file_examine(const char *path, const char *format);

#endif
