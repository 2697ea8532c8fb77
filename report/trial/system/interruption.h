/* Turns the signals that ask us to end into a flag, so that we can tidy up first. */
#ifndef REPORT_TRIAL_SYSTEM_INTERRUPTION_H
#define REPORT_TRIAL_SYSTEM_INTERRUPTION_H

void interruptions_catch(void);

/* The signal that came, or 0. */
int interruption(void);

#endif
