/* Keeps a program from writing through the links of which a private copy is made. The kernel holds
 * each system call that would change a file until we have looked at its path, so it needs no
 * privilege and covers static programs too. If we die, all such calls fail. */
#ifndef REPORT_TRIAL_SYSTEM_GUARD_H
#define REPORT_TRIAL_SYSTEM_GUARD_H

#include "report/base/list.h"

struct guard {
    const char *root;  /* a file below it gets bytes of its own before it is changed */
    text_list closed;  /* folders and files that act as if they were mounted read-only */
    bool closes_sites; /* so do the packages of any Python outside `root` */
};

/* It takes Linux 5.5, and the right to read a child's memory. */
bool guard_is_available(void);

/* In the child: puts it and all that it starts under guard, and sends the parent its end. */
bool guard_enter(int socket);

/* In the parent: the descriptor that is readable when a call waits, or -1. */
int guard_receive(int socket);
void guard_answer(const struct guard *guard, int calls);

#endif
