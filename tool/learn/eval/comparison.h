/* Two models' observations on the same frames, gestures or streams, and what follows from them. The
 * first model is A, and the second is B. docs/formats/json-output.md lists the keys.
 *
 *  1. A measure is tested by person. Its verdict is "too_few" with under JK_FEWEST_TO_TELL people.
 *  2. It is also tested by burst, which speaks only for the people who were recorded.
 *  3. What is simulated has no people, so the test by burst gives its verdict. */
#ifndef JK_LEARN_EVAL_COMPARISON_H
#define JK_LEARN_EVAL_COMPARISON_H

#include "base/bytes.h"
#include "learn/eval/statistics.h"

/* Everything is borrowed. */
typedef struct {
    const char *source; /* what was scored: "frames", "clips" */
    const char *kind;   /* "postures" or "motions" */
    jk_figure figure;
    const char *people_noun; /* such as "people" or "sessions"; NULL if it is simulated */

    const jk_observations *observations[2]; /* of the same things, in the same order */
    const jk_string_list *names[2];         /* of each model's classes */
    const jk_string_list *ids;              /* of the observations' sources; may be NULL */
    const jk_string_list *people;           /* of their people; may be NULL */
    bool is_timed;                          /* the sources are streams */
} jk_measure;

/* Appends the measure to the comparison's "measures", unless it has no observations, or not as many
 * for one model as for the other. */
void jk_comparison_add(json_t *comparison, const jk_measure *measure);

/* Adds "verdict", "clearly_worse" and "conclusion", from the measures. */
void jk_comparison_conclude(json_t *comparison);

/* Appends the measures, with up to `examples` of what each fixed and broke; the "notes"; and the
 * conclusion. */
void jk_comparison_print(jk_bytes *text, const json_t *comparison, size_t examples);

#endif
