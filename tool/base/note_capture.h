/* Collects what progress.h would print, for a front end that is no terminal. */
#ifndef JK_BASE_NOTE_CAPTURE_H
#define JK_BASE_NOTE_CAPTURE_H

#include "base/text.h"

/* From now on, this thread's notes and warnings are added to `notes`, and it shows no progress
 * bars. NULL sends them to stderr again. */
void jk_notes_capture(jk_string_list *notes);

#endif
