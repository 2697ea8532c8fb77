/* Of the two parties to a conflict, chooses the one that should move, and where to. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_ODD_PARTY_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_ODD_PARTY_H

#include "report/packages/conflicts/conflict.h"

/* Why it is the odd one. */
enum oddness {
    ODD_UNKNOWN,
    ODD_CHANGED,   /* since the command last succeeded */
    ODD_DEMANDED,  /* it fails what the other asks for */
    ODD_FRAMEWORK, /* the other is a framework, or Python, which much else rests on */
    ODD_HELD,      /* a third package holds the other where it is */
    ODD_REMOVED,   /* it has dropped the name */
    ODD_NEWER,     /* its metadata looks newer */
    ODD_LATER,     /* it was installed later */
};

struct odd_party {
    const struct party *odd, *other; /* the user and the provider, if it is unknown */
    enum oddness reason;
    int age; /* above 0 if the odd one looks newer than the other, and below if older */

    const struct pin *unmet;  /* between the two, or NULL */
    const struct pin *holder; /* for ODD_HELD */

    /* The releases that would do; NULL where they are not known, or a pin forbids them all. */
    const char *cure;       /* of the odd one */
    const char *other_cure; /* of the other, were it to move after all */
};

struct odd_party odd_party_choose(const struct conflict *conflict,
                                  const struct conflict_facts *facts);

#endif
