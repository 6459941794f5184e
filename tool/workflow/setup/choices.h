/* What a project can be made of, for a front end to offer. */
#ifndef JK_WORKFLOW_SETUP_CHOICES_H
#define JK_WORKFLOW_SETUP_CHOICES_H

#include "base/json.h"

/* The known sensors and cores, and the built-in postures and motions: `Choices` in
 * studio/page/types.d.ts. */
json_t *jk_choices_json(void);

#endif
