/* The frames of a traceback, as Python, IPython, rich and pytest lay them out. */
#ifndef REPORT_WORDS_FRAMES_H
#define REPORT_WORDS_FRAMES_H

#include "report/words/draft.h"

/* Adds the frame that the text names, if it names one. */
bool frames_take_frame(struct draft *draft, const char *text);

/* Takes a line that stands between the frames: code, carets, or a part of a box. */
bool frames_take_detail(struct draft *draft, const struct text_line *line);

/* Takes a line of what faulthandler writes after its first. */
bool frames_take_dump(struct draft *draft, const struct text_line *line);

#endif
