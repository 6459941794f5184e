/* Scores a replay's events against what a person meant.
 *
 *  1. A gesture's window runs from its first frame to its last, and `grace_ms` further.
 *  2. It is hit if exactly one event falls in its window, and that event names it.
 *  3. Every event is false, except a gesture's first right one and those in an ignored span.
 *
 * Repeats of a held posture are not events here. */
#ifndef JK_LEARN_EVAL_EVENT_SCORE_H
#define JK_LEARN_EVAL_EVENT_SCORE_H

#include "learn/eval/replay.h"
#include "learn/eval/statistics.h"

/* Under half a second: seven frames at 15 a second. */
#define JK_EVENT_GRACE_MS 499

/* Events in a span with this label count for nothing. */
#define JK_SPAN_IGNORED (-2)

typedef struct {
    int label; /* an index into the task's names, JK_SPAN_IGNORED, or JK_NO_CLASS for no gesture */
    uint64_t first_ms, last_ms;
    uint64_t done_ms;  /* delays count from here: a posture is formed, or a motion is over */
    bool is_cut_short; /* by the end of the stream: its event is not false, but it is not counted */
} jk_gesture_span;

/* In order, and without overlap. {0} is empty. Free the items. */
typedef struct {
    jk_gesture_span *items;
    size_t count, capacity;
} jk_gesture_spans;

jk_gesture_span *jk_gesture_spans_add(jk_gesture_spans *spans, jk_gesture_span span);

jk_class_set jk_postures_of(const jk_task *task);
jk_class_set jk_motions_of(const jk_task *task);

typedef struct {
    uint32_t gestures, hits;
    uint32_t false_events; /* that named this class */
} jk_event_counts;

/* Set the first five fields and leave the rest 0. */
typedef struct {
    jk_class_set classes; /* events of other classes are passed over; their spans are no gestures */
    uint32_t grace_ms;
    uint32_t deadline_ms;  /* for `on_time` */
    jk_class_set left_out; /* is taken away from `classes`, whoever sets that */
    jk_observation
        next; /* the next stream's person, source and first burst. Adding it moves the burst on */

    uint64_t duration_ms;
    jk_event_counts total, by_class[JK_DECISION_MAX_CLASSES];
    uint32_t missed, repeated; /* gestures with no right event, and with several */
    uint32_t on_time, late;    /* those with one, whatever wrong events came too */
    int64_t *delays_ms;        /* of each hit */
    size_t delay_capacity;

    /* Each gesture, and each stretch of about 15 s with its false events. A stretch is a burst. */
    jk_observations gestures, stretches;
} jk_event_score;

/* Adds a stream that lasted `duration_ms`. Its events are in order. */
void jk_event_score_add(jk_event_score *score, const jk_replay_event *events, size_t event_count,
                        const jk_gesture_spans *spans, uint64_t duration_ms);

void jk_event_score_add_replay(jk_event_score *score, const jk_replay *replay,
                               const jk_gesture_spans *spans);
void jk_event_score_free(jk_event_score *score);

/* Appends the score to `rows`, unless it is of nothing. docs/formats/json-output.md has the keys.
 */
void jk_event_score_report(json_t *rows, const jk_event_score *score, const char *source,
                           const jk_task *task);

/* Appends a line for each such row; and, if `by_class`, a table of its classes. */
void jk_event_rows_print(jk_bytes *text, const json_t *rows, bool by_class);

#endif
