/* The built model as one file that can be handed over. */
#ifndef JK_WORKFLOW_RELEASE_DOWNLOADS_H
#define JK_WORKFLOW_RELEASE_DOWNLOADS_H

#include "project/project.h"

/* Appends the file to `contents`. `kind` is "tflite", "motion_tflite", or a layout of
 * `compile --library`, which gives a zip of the library "gestures". It refuses a model that is out
 * of date, or has missed a gate or a budget, and builds nothing. */
bool jk_download_model(jk_bytes *contents, const jk_project *project, const char *kind,
                       jk_error *error);

#endif
