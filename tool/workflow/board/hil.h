/* Hardware in the loop: does the board make of each frame what the host makes of it?
 * docs/boards.md lists what is demanded. */
#ifndef JK_WORKFLOW_BOARD_HIL_H
#define JK_WORKFLOW_BOARD_HIL_H

#include "compiler/model/model_file.h"
#include "device/hil/report.h"
#include "device/link/link.h"
#include "project/project.h"

#define JK_HIL_FILE "build/hil.json"

/* Checks the board against `model`, the project's built one, on the project's test frames. Fails
 * unless every demand is met. The outcome is remembered for jk_hil_has_passed. Either way `report`
 * says how far it got, and is to be freed. */
bool jk_hil(jk_hil_report *report, const jk_project *project, const jk_model_file *model,
            jk_link *link, jk_hil_options options, jk_error *error);

/* The latest pass on each kind of board, as docs/formats/project.md has it. The caller releases it.
 */
json_t *jk_hil_passes(const jk_project *project);

/* Whether this model passed its latest check on that kind of board, and would at today's `board`
 * settings. */
bool jk_hil_has_passed(const jk_project *project, const char *board_kind, const char *sha256_hex);

/* Adds the report's keys to `object`. */
void jk_hil_report_json(json_t *object, const jk_hil_report *report);

void jk_hil_report_free(jk_hil_report *report);

#endif
