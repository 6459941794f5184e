/* A cheap way to notice that files were replaced or added to. */
#ifndef JK_STUDIO_STAMP_H
#define JK_STUDIO_STAMP_H

#include <stdint.h>

/* Changes with the identity, size or time of a file or folder; 0 if it is missing. */
uint64_t jk_stamp_file(const char *folder, const char *name);

/* The same over all that a project's findings rest on. Looks at no single frame. */
uint64_t jk_stamp_project(const char *folder);

#endif
