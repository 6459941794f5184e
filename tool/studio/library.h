/* Keeps a project's findings up to date, on a thread of its own, whoever changes the project.
 * Readers get the last whole findings at once, however long the next ones take. */
#ifndef JK_STUDIO_LIBRARY_H
#define JK_STUDIO_LIBRARY_H

#include "studio/findings.h"

typedef struct jk_library jk_library;

/* Borrows `folder`. */
jk_library *jk_library_start(const char *folder);
void jk_library_stop(jk_library *library);

/* {"revision": counts the findings so far, "is_behind", "fault": why the project does not open} */
json_t *jk_library_status(jk_library *library);

/* Says that the project has just changed, so that the library need not wait to see. */
void jk_library_nudge(jk_library *library);

/* The findings, which are empty at first, hold still between these two. */
const jk_findings *jk_library_borrow(jk_library *library);
void jk_library_return(jk_library *library);

#endif
