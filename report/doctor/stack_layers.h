/* A stack from the GPU up: what each layer is, and what it needs of those below. */
#ifndef REPORT_DOCTOR_STACK_LAYERS_H
#define REPORT_DOCTOR_STACK_LAYERS_H

#include "report/diagnose/request.h"

/* From the best outlook to the worst. */
enum outlook { OUTLOOK_READY, OUTLOOK_SLOW, OUTLOOK_DOUBTFUL, OUTLOOK_NO_GPU, OUTLOOK_BROKEN };
extern const char *const outlook_names[];

struct stack_layer {
    const char *name;
    const char *found; /* NULL if there is none */
    const char *needs; /* of the layers below, or NULL */
};

struct stack {
    const struct package *package; /* NULL for an installation of CUDA */
    const char *title;             /* "TensorFlow 2.6.2" */
    enum outlook outlook;
    bool imported;
    const char *verdict;             /* one sentence */
    LIST(struct stack_layer) layers; /* from the GPU up */
    request_list requests;           /* what the loader would pick */
};

void stack_layers_list(struct stack *stack, const struct examination *exam, bool other_gpu);

#endif
