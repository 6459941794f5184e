#include "learn/motion/stream_sampler.h"

#include "base/parallel.h"
#include "learn/motion/span_loss.h"
#include "learn/motion/variation.h"

#define VISIT_MS 6000         /* asked for; with its last act, */
#define USUAL_VISIT_MS 8500   /* a visit lasts about this long */
#define LONGEST_PIECE_MS 5000 /* of a long clip of "none" */
#define BRIDGE_MM_S 130.0f    /* from one clip to the next */
#define SIMULATED_STRENGTH 0.3f
#define CLIP_STRENGTH 1.0f
#define PASSER_STRENGTH 2.0f
#define GLIMPSE_SHARE 0.2f
#define GLIMPSE_NOISE_MM 25.0f
#define HOLD_SHARE 0.1f
#define STROKE_SHARE 0.4f
#define CLIP_VIEWS 8    /* takes of each clip: as it is, and moved */
#define CLIP_PACE 1.25f /* people are quicker in use than when they are recorded */
#define MOST_NOISE_MM 8.0f

#define SURE_AFTER_MS 130.0f /* a motion must be named from so long after it is done, */
#define FADING_MS 200.0f     /* until so long before its span ends */

struct jk_stream_sampler {
    const jk_motion_job *job;
    jk_take *takes; /* the views of each clip, by label, and then the visits */
    size_t visit_count;
    int classes;
    size_t *first_of_label;        /* among the clips; one more than there are classes */
    bool *recorded_only;           /* for each class */
    int label_of[JK_MOTION_KINDS]; /* 0 if the project does not have that motion */
};

/* A sample that is being made. */
typedef struct {
    const jk_stream_sampler *sampler;
    jk_random random, noise; /* apart, since noise is drawn only when there is an `input` */
    float period_ms, drop_share, noise_mm;
    float *input; /* or NULL */
    jk_motion_history history;
    jk_subject last;
    int step;
    jk_span_labels labels;
} stream;

static bool is_full(const stream *s)
{
    return s->step == JK_SPAN_MAX_STEPS;
}

static float draw_elapsed_ms(stream *s)
{
    return s->period_ms * (jk_random_chance(&s->random, s->drop_share) ? 2.0f : 1.0f);
}

static void add_step(stream *s, jk_subject subject, float elapsed_ms, float noise_mm)
{
    if (s->input) {
        int8_t features[JK_MOTION_FEATURES];
        jk_subject_add_noise(&subject, noise_mm, &s->noise);
        jk_motion_encode(features, &s->history, &subject, (uint32_t)elapsed_ms);
        for (int i = 0; i < JK_MOTION_FEATURES; i++) {
            *s->input++ = JK_MOTION_FEATURE_SCALE * (float)features[i];
        }
    }
    s->step++;
}

/* Rests, and moves slowly from the last piece to the next, whose start is shifted to be within
 * reach. */
static void add_bridge(stream *s, jk_variation *variation, const jk_subject *first)
{
    int steps = 8 + (int)jk_random_below(&s->random, 14);
    if (s->last.mm[JK_SUBJECT_NEAR] > 0 && first->mm[JK_SUBJECT_NEAR] > 0) {
        jk_point from = jk_subject_place(&s->last), gap = jk_point_along(variation->to, from, -1);
        float reach_mm = BRIDGE_MM_S * (float)steps * s->period_ms / 1000;
        float gap_mm = sqrtf(jk_point_dot(gap, gap));
        if (gap_mm < 4 * reach_mm) {
            variation->to = jk_point_along(from, gap, JK_MIN(1, reach_mm / (gap_mm + 1)));
        } else {
            s->last = jk_variation_apply(variation, first);
        }
    }
    jk_subject to = jk_variation_apply(variation, first);
    float noise_mm = s->noise_mm * jk_random_uniform(&s->random, 1, 2);
    int before = (int)jk_random_below(&s->random, 8), after = (int)jk_random_below(&s->random, 10);
    for (int i = 1 - before; i <= steps + after && !is_full(s); i++) {
        float share = jk_clamp((float)i / (float)steps, 0, 1);
        add_step(s, jk_subject_mix(&s->last, &to, share), draw_elapsed_ms(s), noise_mm);
    }
}

static jk_label_span *begin_span(stream *s, const jk_take *take, const jk_act *act, bool mirror)
{
    jk_motion_kind kind = mirror ? jk_motion_kind_mirrored(act->kind) : act->kind;
    jk_label_span *span = &s->labels.spans[s->labels.count++];
    bool simulated = take->label == JK_NO_LABEL;
    *span = (jk_label_span){
        .first = s->step,
        .label = kind != JK_MOTION_OTHER ? s->sampler->label_of[kind]
                 : simulated             ? 0
                                         : take->label,
        .sure_first = s->step,
        .sure_last = s->step,
    };
    return span;
}

/* Extends the steps of which the span is sure to this one, if it is early enough. */
static void follow_span(jk_label_span *span, const stream *s, const jk_act *act, float time_ms)
{
    float last_ms = (float)act->latest_ms - FADING_MS;
    float first_ms = (float)act->done_ms + SURE_AFTER_MS;
    span->sure_first = time_ms <= JK_MIN(first_ms, last_ms) ? s->step : span->sure_first;
    span->sure_last = time_ms <= last_ms ? s->step : span->sure_last;
}

static jk_subject subject_at(const jk_take *take, const jk_variation *variation, float time_ms)
{
    jk_subject subject = jk_take_subject_at(take, time_ms);
    return jk_variation_apply(variation, &subject);
}

/* Plays a take from `time_ms` to `end_ms`, and labels the acts that lie in between. */
static void add_piece(stream *s, const jk_take *take, const jk_variation *variation, float time_ms,
                      float end_ms)
{
    const jk_act *act = take->acts, *acts_end = act + take->act_count;
    while (act < acts_end && (float)act->begin_ms < time_ms) {
        act++;
    }
    jk_label_span *span = NULL;
    float shown_ms = time_ms;
    for (float elapsed_ms = s->period_ms; (time_ms <= end_ms || span) && !is_full(s);) {
        if (!span && act < acts_end && time_ms >= (float)act->clear_ms) {
            if (s->labels.count == JK_SPAN_MAX_COUNT) {
                break;
            }
            span = begin_span(s, take, act, variation->mirror);
        }
        if (span) {
            follow_span(span, s, act, time_ms);
        }
        shown_ms = JK_MIN(time_ms, end_ms);
        add_step(s, s->input ? subject_at(take, variation, shown_ms) : s->last, elapsed_ms,
                 s->noise_mm);
        elapsed_ms = draw_elapsed_ms(s);
        time_ms += elapsed_ms * variation->speed;
        if (span && time_ms > (float)act->latest_ms) {
            span->end = s->step;
            span = NULL;
            act++;
        }
    }
    s->last = subject_at(take, variation, shown_ms);
    if (span) { /* the sample ends before this motion must be named */
        s->labels.steps = span->first;
        s->labels.count--;
    }
}

static const jk_take *draw_visit(stream *s)
{
    const jk_take *visits = s->sampler->takes + CLIP_VIEWS * s->sampler->job->clip_count;
    return &visits[jk_random_below(&s->random, (uint32_t)s->sampler->visit_count)];
}

/* Unrelated moments and gaps, like what a sensor makes of glass, rain or something dark. */
static void add_glimpses(stream *s)
{
    const jk_take *take = draw_visit(s);
    float gap_share = jk_random_uniform(&s->random, 0, 0.7f);
    for (uint32_t count = 3 + jk_random_below(&s->random, 12); count > 0; count--) {
        size_t step = jk_random_below(&s->random, (uint32_t)take->step_count);
        jk_variation variation =
            jk_variation_draw(&take->subjects[step], PASSER_STRENGTH, true, &s->random);
        bool is_gap = jk_random_chance(&s->random, gap_share);
        for (uint32_t left = 1 + jk_random_below(&s->random, 3); left > 0 && !is_full(s); left--) {
            s->last =
                is_gap ? (jk_subject){0} : jk_variation_apply(&variation, &take->subjects[step]);
            add_step(s, s->last, s->period_ms, GLIMPSE_NOISE_MM);
        }
    }
}

static void add_visit(stream *s)
{
    const jk_take *take = draw_visit(s);
    uint32_t skipped = jk_random_below(&s->random, (uint32_t)take->act_count + 1);
    bool skips = skipped < take->act_count && jk_random_chance(&s->random, 0.4f);
    float from_ms = skips ? (float)take->acts[skipped].begin_ms : 0;
    jk_subject first = jk_take_subject_at(take, from_ms);
    jk_variation variation = jk_variation_draw(
        &first, take->is_of_passer ? PASSER_STRENGTH : SIMULATED_STRENGTH, true, &s->random);
    variation.speed *= take->is_of_passer ? jk_random_uniform(&s->random, 0.7f, 2.5f) : 1;
    s->last = jk_variation_apply(&variation, &first);
    for (uint32_t rest = 1 + jk_random_below(&s->random, 4); rest > 0 && !is_full(s); rest--) {
        add_step(s, s->last, s->period_ms, s->noise_mm);
    }
    add_piece(s, take, &variation, from_ms, (float)jk_take_duration_ms(take));
}

/* Each class that has clips is as likely as any other. */
static const jk_take *draw_clip(stream *s)
{
    const size_t *first = s->sampler->first_of_label;
    uint32_t label;
    do {
        label = jk_random_below(&s->random, (uint32_t)s->sampler->classes);
    } while (first[label] == first[label + 1]);
    uint32_t count = (uint32_t)(first[label + 1] - first[label]);
    return &s->sampler->takes[CLIP_VIEWS * first[label] +
                              jk_random_below(&s->random, CLIP_VIEWS * count)];
}

/* Sometimes only one moment of the clip is held, so that its postures alone do not fire. */
static void add_clip(stream *s)
{
    jk_take clip = *draw_clip(s);
    const jk_take *take = &clip;
    if (clip.has_stroke && jk_random_chance(&s->random, STROKE_SHARE)) {
        clip.acts = &clip.stroke;
    }
    float duration_ms = (float)jk_take_duration_ms(take), from_ms, end_ms;
    bool holds = jk_random_chance(&s->random, HOLD_SHARE);
    if (holds || take->act_count == 0) {
        float length_ms = holds ? 0 : JK_MIN(duration_ms, LONGEST_PIECE_MS);
        from_ms = jk_random_uniform(&s->random, 0, duration_ms - length_ms);
        end_ms = from_ms + length_ms;
    } else {
        from_ms = (float)take->acts->begin_ms;
        end_ms = (float)take->acts->end_ms;
    }
    jk_subject first = jk_take_subject_at(take, from_ms);
    bool may_mirror = take->act_count == 0 || take->acts->kind != JK_MOTION_OTHER;
    jk_variation variation = jk_variation_draw(&first, CLIP_STRENGTH, may_mirror, &s->random);
    variation.speed *= CLIP_PACE;
    if (s->step == 0) {
        s->last = jk_variation_apply(&variation, &first);
    }
    add_bridge(s, &variation, &first);
    add_piece(s, take, &variation, from_ms, end_ms);
}

/* A few clips are soon learnt, and more of them would only crowd out the simulator. */
static float clip_share(const jk_motion_job *job)
{
    return job->settings.clip_share * JK_MIN(0.3f + (float)job->clip_count / 300, 1);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): written through the stream */
static jk_span_labels make_stream(const jk_stream_sampler *sampler, uint32_t epoch, uint32_t index,
                                  float *input)
{
    const jk_motion_job *job = sampler->job;
    stream s = {
        .sampler = sampler,
        .random = jk_random_keyed((uint64_t)job->seed, "stream", epoch, index),
        .noise = jk_random_keyed((uint64_t)job->seed, "stream noise", epoch, index),
        .input = input,
        .labels.steps = JK_SPAN_MAX_STEPS,
    };
    float pace = jk_random_uniform(&s.random, 0, 1);
    s.period_ms = pace < 0.55f  ? JK_MOTION_STEP_MS
                  : pace < 0.8f ? 100
                                : jk_random_uniform(&s.random, 55, 105);
    s.drop_share = jk_random_chance(&s.random, 0.25f) ? jk_random_uniform(&s.random, 0, 0.15f) : 0;
    s.noise_mm = jk_random_uniform(&s.random, 0, MOST_NOISE_MM);
    bool of_clips = job->clip_count > 0 && jk_random_chance(&s.random, clip_share(job));
    while (!is_full(&s) && s.labels.count < JK_SPAN_MAX_COUNT) {
        bool glimpses = !of_clips && jk_random_chance(&s.random, GLIMPSE_SHARE);
        (of_clips ? add_clip : glimpses ? add_glimpses : add_visit)(&s);
    }
    s.labels.steps = JK_MIN(s.labels.steps, s.step);
    while (!is_full(&s)) {
        add_step(&s, s.last, s.period_ms, 0);
    }
    return s.labels;
}

static int get_sample(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    make_stream(context, epoch, index, input);
    return 0;
}

float jk_stream_sampler_loss(const void *context, uint32_t epoch, uint32_t index, float *logits)
{
    const jk_stream_sampler *sampler = context;
    jk_span_labels labels = make_stream(sampler, epoch, index, NULL);
    return jk_span_loss(logits, sampler->classes, &labels, sampler->recorded_only);
}

jk_train_samples jk_stream_sampler_samples(const jk_stream_sampler *sampler)
{
    return (jk_train_samples){(uint32_t)sampler->job->settings.epoch_samples, get_sample, sampler};
}

typedef struct {
    jk_stream_sampler *sampler;
    const jk_clip **by_label;
} measuring;

static void measure_take(void *context, size_t index)
{
    const measuring *m = context;
    const jk_motion_job *job = m->sampler->job;
    if (index >= job->clip_count) {
        index -= job->clip_count;
        m->sampler->takes[CLIP_VIEWS * job->clip_count + index] =
            jk_take_of_visit(job, VISIT_MS, index);
        return;
    }
    jk_take *views = &m->sampler->takes[CLIP_VIEWS * index];
    views[0] = jk_take_of_clip(job, m->by_label[index]);
    for (uint32_t view = 1; view < CLIP_VIEWS; view++) {
        views[view] =
            jk_take_of_moved_clip(job, m->by_label[index], views,
                                  jk_random_keyed((uint64_t)job->seed, "clip view", view, index));
    }
}

static size_t take_count(const jk_stream_sampler *sampler)
{
    return CLIP_VIEWS * sampler->job->clip_count + sampler->visit_count;
}

jk_stream_sampler *jk_stream_sampler_new(const jk_motion_job *job)
{
    jk_stream_sampler *sampler = jk_alloc(1, sizeof *sampler);
    size_t classes = job->motions->count + 1, placed = 0;
    *sampler = (jk_stream_sampler){
        .job = job,
        .visit_count = (size_t)job->settings.minutes * 60000 / USUAL_VISIT_MS,
        .classes = (int)classes,
        .first_of_label = jk_alloc(classes + 1, sizeof(size_t)),
        .recorded_only = jk_alloc(classes, sizeof(bool)),
    };
    measuring m = {sampler, jk_alloc(job->clip_count, sizeof(const jk_clip *))};
    for (size_t label = 0; label < classes; label++) {
        for (size_t i = 0; i < job->clip_count; i++) {
            if (job->clips[i].label == (int)label) {
                m.by_label[placed++] = &job->clips[i];
            }
        }
        sampler->first_of_label[label + 1] = placed;
    }
    for (size_t i = 0; i < job->motions->count; i++) {
        jk_motion_kind kind = jk_motion_kind_named(job->motions->items[i]);
        if (kind == JK_MOTION_OTHER) {
            sampler->recorded_only[i + 1] = true;
        } else {
            sampler->label_of[kind] = (int)i + 1;
        }
    }
    size_t count = job->clip_count + sampler->visit_count;
    sampler->takes = jk_alloc(take_count(sampler), sizeof *sampler->takes);
    jk_for_each_in_parallel("Simulating motions", count, measure_take, &m);
    free((void *)m.by_label);
    return sampler;
}

void jk_stream_sampler_free(jk_stream_sampler *sampler)
{
    for (size_t i = 0; i < take_count(sampler); i++) {
        jk_take_free(&sampler->takes[i]);
    }
    free(sampler->takes);
    free(sampler->first_of_label);
    free(sampler->recorded_only);
    free(sampler);
}
