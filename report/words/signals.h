/* The ways in which programs name a signal. */
#ifndef REPORT_WORDS_SIGNALS_H
#define REPORT_WORDS_SIGNALS_H

/* Of a text that starts with "11", "SIGSEGV", "SEGV" or "Segmentation fault"; else 0. */
int signal_read(const char *text);

/* "SIGSEGV", or NULL for a signal that is not known to end a process. */
const char *signal_name(int signal);

#endif
