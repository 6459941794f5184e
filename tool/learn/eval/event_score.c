#include "learn/eval/event_score.h"

#include <math.h>

#define STRETCH_MS 15000
#define MOST_STRETCHES 4096 /* in one stream, whose clock may jump by years */

jk_gesture_span *jk_gesture_spans_add(jk_gesture_spans *spans, jk_gesture_span span)
{
    spans->items = jk_grow(spans->items, &spans->capacity, spans->count + 1, sizeof span);
    spans->items[spans->count] = span;
    return &spans->items[spans->count++];
}

static jk_class_set first_classes(int count)
{
    return count < JK_DECISION_MAX_CLASSES ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

jk_class_set jk_postures_of(const jk_task *task)
{
    jk_class_set postures = first_classes(task->decision.class_count);
    return task->decision.none_class == JK_NO_CLASS
               ? postures
               : postures & ~jk_class_set_of(task->decision.none_class);
}

jk_class_set jk_motions_of(const jk_task *task)
{
    return first_classes(jk_task_name_count(task)) & ~first_classes(task->decision.class_count);
}

/* Scoring -------------------------------------------------------------------------------------- */

typedef struct {
    uint64_t time_ms;
    int label;
    bool is_right; /* it is some gesture's first right event */
    bool is_ignored;
} scored_event;

/* An observation at that time of the stream that is being added. */
static jk_observation observation_at(const jk_event_score *score, uint64_t time_ms,
                                     uint64_t stretch_ms)
{
    jk_observation observation = score->next;
    observation.burst += (uint32_t)(time_ms / stretch_ms);
    observation.time_ms = time_ms;
    observation.label = observation.answer = JK_NO_CLASS;
    return observation;
}

static void count_gesture(jk_event_score *score, const jk_gesture_span *span, size_t events,
                          size_t right_events, int64_t delay_ms)
{
    score->total.gestures++;
    score->by_class[span->label].gestures++;
    score->missed += right_events == 0;
    score->repeated += right_events > 1;
    score->on_time += right_events == 1 && delay_ms <= score->deadline_ms;
    score->late += right_events == 1 && delay_ms > score->deadline_ms;
    if (events == 1 && right_events == 1) {
        score->delays_ms = jk_grow(score->delays_ms, &score->delay_capacity, score->total.hits + 1,
                                   sizeof delay_ms);
        score->delays_ms[score->total.hits++] = delay_ms;
        score->by_class[span->label].hits++;
    }
}

/* `events` are those in the span's window. One that an earlier gesture took cannot serve again. */
static void judge_span(jk_event_score *score, const jk_gesture_span *span, scored_event *events,
                       size_t count, uint64_t stretch_ms)
{
    size_t right_events = 0;
    int64_t delay_ms = 0;
    jk_observation observation = observation_at(score, span->first_ms, stretch_ms);
    observation.label = span->label;
    for (scored_event *event = events; event < events + count; event++) {
        if (observation.answer == JK_NO_CLASS || event->label != span->label) {
            observation.answer = event->label;
        }
        event->is_ignored |= span->label == JK_SPAN_IGNORED;
        if (event->label == span->label && !event->is_right && right_events++ == 0) {
            event->is_right = true;
            delay_ms = (int64_t)event->time_ms - (int64_t)span->done_ms;
        }
    }
    if (jk_class_set_has(score->classes, span->label) && !span->is_cut_short) {
        count_gesture(score, span, count, right_events, delay_ms);
        observation.value = count == 1 && right_events == 1;
        jk_observations_add(&score->gestures, observation);
    }
}

static void count_false_events(jk_event_score *score, const scored_event *events, size_t count,
                               uint64_t stretch_count, uint64_t stretch_ms)
{
    const size_t first = score->stretches.count;
    for (uint64_t i = 0; i < stretch_count; i++) {
        jk_observations_add(&score->stretches, observation_at(score, i * stretch_ms, stretch_ms));
    }
    for (const scored_event *event = events; event < events + count; event++) {
        if (!event->is_right && !event->is_ignored) {
            score->total.false_events++;
            score->by_class[event->label].false_events++;
            jk_observation *stretch =
                &score->stretches
                     .items[first + JK_MIN(event->time_ms / stretch_ms, stretch_count - 1)];
            stretch->value++;
            stretch->answer = event->label;
            stretch->time_ms = event->time_ms;
        }
    }
}

/* `end_ms` is later than `duration_ms` if the stream has gaps. */
static void add_stream(jk_event_score *score, const jk_replay_event *events, size_t event_count,
                       const jk_gesture_spans *spans, uint64_t duration_ms, uint64_t end_ms)
{
    const uint64_t stretch_count = JK_MIN(JK_MAX(end_ms / STRETCH_MS, 1), MOST_STRETCHES);
    const uint64_t stretch_ms = end_ms / stretch_count + 1;
    score->classes &= ~score->left_out;
    scored_event *scored = jk_alloc(event_count, sizeof *scored);
    size_t count = 0;
    for (size_t i = 0; i < event_count; i++) {
        if (events[i].kind == JK_REPLAY_FIRED &&
            jk_class_set_has(score->classes, events[i].label)) {
            scored[count++] =
                (scored_event){.time_ms = events[i].time_ms, .label = events[i].label};
        }
    }
    for (size_t i = 0, first = 0, end = 0; i < spans->count; i++) {
        const jk_gesture_span *span = &spans->items[i];
        while (end < count && scored[end].time_ms <= span->last_ms + score->grace_ms) {
            end++;
        }
        while (first < end && scored[first].time_ms < span->first_ms) {
            first++;
        }
        judge_span(score, span, scored + first, end - first, stretch_ms);
    }
    count_false_events(score, scored, count, stretch_count, stretch_ms);
    score->next.burst += (uint32_t)stretch_count;
    score->duration_ms += duration_ms;
    free(scored);
}

void jk_event_score_add(jk_event_score *score, const jk_replay_event *events, size_t event_count,
                        const jk_gesture_spans *spans, uint64_t duration_ms)
{
    add_stream(score, events, event_count, spans, duration_ms, duration_ms);
}

void jk_event_score_add_replay(jk_event_score *score, const jk_replay *replay,
                               const jk_gesture_spans *spans)
{
    add_stream(score, replay->events, replay->event_count, spans, replay->duration_ms,
               replay->time_ms);
}

void jk_event_score_free(jk_event_score *score)
{
    free(score->delays_ms);
    free(score->gestures.items);
    free(score->stretches.items);
    *score = (jk_event_score){0};
}

/* Reporting ------------------------------------------------------------------------------------ */

static int compare_delays(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static json_t *median_delay_json(const jk_event_score *score)
{
    size_t count = score->total.hits;
    if (count == 0 || score->duration_ms == 0) {
        return json_null();
    }
    int64_t *sorted = jk_copy(score->delays_ms, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_delays);
    json_t *median = json_integer(sorted[count / 2]);
    free(sorted);
    return median;
}

/* Over the gestures of `classes`, whose counts those are. */
static json_t *counts_json(jk_event_counts counts, const jk_event_score *score,
                           jk_class_set classes)
{
    json_t *json =
        json_pack("{sI sI sI}", "gestures", (json_int_t)counts.gestures, "hits",
                  (json_int_t)counts.hits, "false_events", (json_int_t)counts.false_events);
    const jk_interval interval = jk_classes_interval(&score->gestures, JK_FIGURE_HIT_RATE, classes);
    jk_json_set_real(json, "hit_rate", interval.value);
    json_object_set_new(json, "interval", jk_interval_json(interval));
    return json;
}

void jk_event_score_report(json_t *rows, const jk_event_score *score, const char *source,
                           const jk_task *task)
{
    jk_event_counts total = score->total;
    if (score->classes == 0 || (total.gestures == 0 && score->duration_ms == 0)) {
        return;
    }
    double minutes = score->duration_ms > 0 ? (double)score->duration_ms / 60000 : NAN;
    json_t *row = json_pack("{ss ss}", "source", source, "kind",
                            score->classes & jk_motions_of(task) ? "motions" : "postures");
    jk_json_set_real(row, "minutes", minutes);
    json_object_update_new(row, counts_json(total, score, JK_ALL_CLASSES));
    jk_json_set_real(row, "false_events_per_10_minutes", 10 * total.false_events / minutes);
    json_object_set_new(row, "median_delay_ms", median_delay_json(score));
    json_t *classes = json_object();
    for (int label = 0; label < jk_task_name_count(task); label++) {
        if (jk_class_set_has(score->classes, label)) {
            json_t *name = jk_json_string(jk_task_class_name(task, label));
            json_object_set_new(classes, json_string_value(name),
                                counts_json(score->by_class[label], score, jk_class_set_of(label)));
            json_decref(name);
        }
    }
    json_object_set_new(row, "classes", classes);
    json_array_append_new(rows, row);
}

static void print_row(jk_bytes *text, const json_t *row)
{
    const json_t *delay = json_object_get(row, "median_delay_ms");
    const json_t *minutes = json_object_get(row, "minutes");
    jk_bytes_printf(text, "Events of %s in %s:", jk_json_get_text(row, "kind", "?"),
                    jk_json_get_text(row, "source", "?"));
    if (jk_json_get_int(row, "gestures") > 0) {
        jk_bytes_printf(text, " %.1f%% of %s hit%s",
                        100 * json_number_value(json_object_get(row, "hit_rate")),
                        jk_commas((uint64_t)jk_json_get_int(row, "gestures")).text,
                        jk_interval_suffix(json_object_get(row, "interval")).text);
        if (json_is_number(delay)) {
            jk_bytes_printf(text, ", median delay %.0f ms", json_number_value(delay));
        }
        jk_bytes_printf(text, ";");
    }
    jk_bytes_printf(text, " %s false",
                    jk_commas((uint64_t)jk_json_get_int(row, "false_events")).text);
    if (json_is_number(minutes)) {
        jk_bytes_printf(text, " in %.1f minutes (%.1f in 10)", json_number_value(minutes),
                        json_number_value(json_object_get(row, "false_events_per_10_minutes")));
    }
    bool are_known = json_is_false(json_object_get(row, "strangers"));
    jk_bytes_printf(text, ".%s\n", are_known ? " Training may have seen these people." : "");
}

static void print_classes(jk_bytes *text, json_t *classes)
{
    const char *name;
    const json_t *counts;
    jk_bytes_printf(text, "  gestures      hit    false  hit rate     95%% interval\n");
    json_object_foreach (classes, name, counts) {
        const json_t *hit_rate = json_object_get(counts, "hit_rate");
        jk_bytes_printf(text, "  %8lld %8lld %8lld", jk_json_get_int(counts, "gestures"),
                        jk_json_get_int(counts, "hits"), jk_json_get_int(counts, "false_events"));
        if (json_is_number(hit_rate)) {
            jk_bytes_printf(text, "  %7.1f%%", 100 * json_number_value(hit_rate));
        } else {
            jk_bytes_printf(text, "  %8s", "-");
        }
        jk_bytes_printf(text, "  %15s  %s\n",
                        jk_interval_range(json_object_get(counts, "interval")).text, name);
    }
}

void jk_event_rows_print(jk_bytes *text, const json_t *rows, bool by_class)
{
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        print_row(text, row);
        if (by_class &&
            jk_json_get_int(row, "gestures") + jk_json_get_int(row, "false_events") > 0) {
            print_classes(text, json_object_get(row, "classes"));
        }
    }
}
