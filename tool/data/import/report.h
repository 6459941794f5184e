/* What was understood of a set of files, for the user to check at a glance. */
#ifndef JK_DATA_IMPORT_REPORT_H
#define JK_DATA_IMPORT_REPORT_H

#include "data/import/decode.h"

/* {0} is empty. */
typedef struct jk_read_report {
    jk_string_list fields, other_fields, units; /* the first few that differ */
    jk_string_list label_fields, person_fields, unused_fields;
    size_t blank_frames;    /* of gestures, which were left out */
    jk_read_summary totals; /* its counts and flags alone */
    size_t other_files;     /* left aside as holding another quantity */
    bool has_people_in_names;
} jk_read_report;

void jk_read_report_add(jk_read_report *report, const jk_read_summary *summary);

/* Both end with the first frame of `found`, upright. */
json_t *jk_read_report_json(const jk_read_report *report, const jk_dataset *found);
void jk_read_report_print(jk_bytes *text, const jk_read_report *report, const jk_dataset *found);

void jk_read_report_free(jk_read_report *report);

#endif
