#include "janken/decision.h"

enum {
    MAX_BRIDGED_MS = 300, /* of a run of dropped frames, the most that counts towards a hold */
    MAX_LAPSE_MS = 50,    /* a hold survives this much doubt, which is one noisy frame or two */
    TRAVELLING_MS = 400,
    TRAVELLED_STILL_MS = 500,
};

static bool has_valid_classes(const jk_decision *settings)
{
    for (int i = 0; i < jk_decision_count(settings); i++) {
        bool is_posture = i < settings->class_count;
        uint16_t most_ms = is_posture ? JK_DECISION_MAX_MS : 0;
        if (settings->enter[i] < (is_posture ? settings->leave : 1) ||
            settings->hold_ms[i] > most_ms || settings->repeat_ms[i] > most_ms) {
            return false;
        }
    }
    return true;
}

static bool has_valid_times(const jk_decision *settings)
{
    const uint16_t times_ms[] = {settings->release_ms,      settings->doubt_ms,
                                 settings->still_ms,        settings->pause_ms,
                                 settings->motion_pause_ms, settings->armed_ms};
    for (unsigned i = 0; i < sizeof times_ms / sizeof *times_ms; i++) {
        if (times_ms[i] > JK_DECISION_MAX_MS) {
            return false;
        }
    }
    return settings->period_ms > 0 && settings->period_ms <= JK_DECISION_MAX_PERIOD_MS;
}

bool jk_decision_is_valid(const jk_decision *settings)
{
    int count = jk_decision_count(settings);
    return count > 0 && count <= JK_DECISION_MAX_CLASSES && settings->class_count != 1 &&
           settings->none_class >= JK_NO_CLASS && settings->none_class < settings->class_count &&
           settings->arm_class < count &&
           (settings->armed_ms == 0 || (int)settings->arm_class != (int)settings->none_class) &&
           settings->leave > 0 && has_valid_classes(settings) && has_valid_times(settings);
}

int jk_decision_classify(const jk_decision *settings, const uint8_t *scores)
{
    if (settings->class_count == 0) {
        return JK_NO_CLASS;
    }
    int best = 0;
    for (int i = 1; i < settings->class_count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    bool doubtful = settings->none_class != JK_NO_CLASS && scores[best] < settings->threshold;
    return doubtful ? settings->none_class : best;
}

/* Time ---------------------------------------------------------------------------------------- */

/* How much time a frame stands for. Dropped frames count only between two frames that agree, so a
 * single frame after a gap never completes a hold. */
typedef struct {
    uint16_t first_ms; /* as the first frame of a streak */
    uint16_t next_ms;  /* as a later one */
} frame_time;

static uint16_t least_ms(uint32_t a, uint32_t b)
{
    return (uint16_t)(a < b ? a : b);
}

static uint16_t greatest_ms(uint16_t a, uint16_t b)
{
    return a > b ? a : b;
}

static frame_time time_of_frame(const jk_decision *settings, uint16_t elapsed_ms)
{
    return (frame_time){least_ms(elapsed_ms, settings->period_ms),
                        least_ms(elapsed_ms, greatest_ms(settings->period_ms, MAX_BRIDGED_MS))};
}

static uint16_t extend_streak(uint16_t streak_ms, bool continues, frame_time time)
{
    if (!continues) {
        return 0;
    }
    return streak_ms == 0 ? time.first_ms : least_ms(streak_ms + time.next_ms, UINT16_MAX);
}

/* Rounds to the nearest frame, so that jitter in the frames' times does not cost a whole one. */
static bool has_lasted(uint16_t streak_ms, uint32_t wanted_ms, frame_time time)
{
    return streak_ms > 0 && streak_ms + time.first_ms / 2u >= wanted_ms;
}

static uint16_t count_down(uint16_t left_ms, uint16_t elapsed_ms)
{
    return left_ms - least_ms(left_ms, elapsed_ms);
}

/* Postures ------------------------------------------------------------------------------------ */

/* A first-order filter, whose time constant gives the past `smoothing` at the standard interval. */
static int share_of_past_q8(const jk_decision *settings, uint32_t elapsed_ms)
{
    uint32_t past = settings->smoothing * (uint32_t)JK_DECISION_SMOOTHING_MS;
    return (int)(256 * past / (past + (256u - settings->smoothing) * elapsed_ms));
}

static bool is_still(const jk_decider *decider, const jk_decision *settings,
                     const jk_evidence *evidence, frame_time time)
{
    if (settings->still_mm == 0) {
        return decider->calm_ms > 0;
    }
    bool has_travelled = has_lasted(decider->leading_ms, TRAVELLING_MS, time);
    return has_lasted(least_ms(evidence->still_ms, decider->calm_ms),
                      greatest_ms(settings->still_ms, has_travelled ? TRAVELLED_STILL_MS : 0),
                      time);
}

/* Rounds towards the new score, so that a steady score is reached exactly. */
static void smooth(jk_decider *decider, const jk_decision *settings, const jk_evidence *evidence,
                   bool still, frame_time time)
{
    int past_q8 = share_of_past_q8(settings, evidence->elapsed_ms);
    bool must_wait = !still || decider->holding || decider->pause_left_ms > 0;
    for (int i = 0; i < settings->class_count; i++) {
        int score = evidence->has_hand ? evidence->scores[i] : 0;
        decider->smoothed[i] = (uint8_t)(score + (decider->smoothed[i] - score) * past_q8 / 256);
        /* A convincing posture that only waits for its turn is not hovering. */
        bool is_waiting = must_wait && decider->smoothed[i] >= settings->enter[i];
        if (!is_waiting) {
            decider->risen_ms[i] =
                extend_streak(decider->risen_ms[i], decider->smoothed[i] >= settings->leave, time);
        }
    }
}

static void follow_leader(jk_decider *decider, const jk_decision *settings, frame_time time)
{
    int leader = jk_decision_classify(settings, decider->smoothed);
    uint8_t score = decider->smoothed[leader];
    bool has_hovered = decider->risen_ms[leader] > settings->doubt_ms + time.first_ms / 2;
    bool convincing = leader != settings->none_class && score >= settings->enter[leader] &&
                      (!has_hovered || score >= settings->sure);
    decider->lapsed_ms = extend_streak(decider->lapsed_ms, !convincing, time);
    if (convincing) {
        decider->leading_ms =
            extend_streak(leader == decider->leader ? decider->leading_ms : 0, true, time);
        decider->leader = (uint8_t)leader;
    } else if (decider->lapsed_ms > MAX_LAPSE_MS) {
        decider->leading_ms = 0;
    }
}

/* Returns the posture that this frame releases, or JK_NO_CLASS. */
static int follow_held(jk_decider *decider, const jk_decision *settings, frame_time time)
{
    if (!decider->holding) {
        return JK_NO_CLASS;
    }
    bool faded = decider->smoothed[decider->held] < settings->leave;
    decider->faded_ms = extend_streak(decider->faded_ms, faded, time);
    decider->unrepeated_ms = least_ms(decider->unrepeated_ms + time.next_ms, UINT16_MAX);
    decider->holding = !has_lasted(decider->faded_ms, settings->release_ms, time);
    return decider->holding ? JK_NO_CLASS : decider->held;
}

static bool may_fire(const jk_decider *decider, const jk_decision *settings, int index)
{
    return decider->pause_left_ms == 0 &&
           (index == settings->arm_class || jk_decider_is_armed(decider, settings));
}

static int begin_hold(jk_decider *decider, const jk_decision *settings, frame_time time)
{
    if (decider->lapsed_ms > 0 ||
        !has_lasted(decider->leading_ms, settings->hold_ms[decider->leader], time) ||
        !may_fire(decider, settings, decider->leader)) {
        return JK_NO_CLASS;
    }
    decider->holding = true;
    decider->held = decider->leader;
    decider->faded_ms = decider->unrepeated_ms = 0;
    return decider->held;
}

static int repeat_hold(jk_decider *decider, const jk_decision *settings, frame_time time)
{
    uint16_t repeat_ms = settings->repeat_ms[decider->held];
    bool is_shown = decider->faded_ms == 0 &&
                    jk_decision_classify(settings, decider->smoothed) == decider->held;
    if (repeat_ms == 0 || !is_shown || decider->unrepeated_ms < repeat_ms ||
        !may_fire(decider, settings, decider->held)) {
        return JK_NO_CLASS;
    }
    /* The wait for a frame counts towards the next repeat, so the pace is the same at any rate. */
    uint16_t overdue_ms = decider->unrepeated_ms - repeat_ms;
    decider->unrepeated_ms = overdue_ms < time.next_ms ? overdue_ms : 0;
    return decider->held;
}

/* Motions ------------------------------------------------------------------------------------- */

/* The best motion among those that have this many halves of their `enter`, or JK_NO_CLASS. */
static int best_motion(const jk_decision *settings, const uint8_t *scores, int halves)
{
    int best = JK_NO_CLASS;
    for (int i = settings->class_count; i < jk_decision_count(settings); i++) {
        if (2 * scores[i] >= halves * settings->enter[i] &&
            (best == JK_NO_CLASS || scores[i] > scores[best])) {
            best = i;
        }
    }
    return best;
}

/* A motion that may not fire is lost, where a posture waits: it is over by the time that it may. */
static int fire_motion(jk_decider *decider, const jk_decision *settings, const uint8_t *scores)
{
    int motion = best_motion(settings, scores, 2);
    if (motion == JK_NO_CLASS || decider->motion_fired) {
        return JK_NO_CLASS;
    }
    decider->motion_fired = true;
    return may_fire(decider, settings, motion) ? motion : JK_NO_CLASS;
}

/* Both ---------------------------------------------------------------------------------------- */

static void start_timers(jk_decider *decider, const jk_decision *settings, jk_outcome outcome)
{
    if (outcome.event != JK_NO_CLASS && !outcome.repeat) {
        bool is_motion = outcome.event >= settings->class_count;
        decider->pause_left_ms =
            greatest_ms(settings->pause_ms, is_motion ? settings->motion_pause_ms : 0);
    }
    if (outcome.event != JK_NO_CLASS || jk_decider_held(decider) == settings->arm_class) {
        decider->armed_left_ms = settings->armed_ms;
    }
}

jk_outcome jk_decider_update(jk_decider *decider, const jk_decision *settings,
                             const jk_evidence *evidence)
{
    frame_time time = time_of_frame(settings, evidence->elapsed_ms);
    decider->pause_left_ms = count_down(decider->pause_left_ms, evidence->elapsed_ms);
    decider->armed_left_ms = count_down(decider->armed_left_ms, evidence->elapsed_ms);

    bool is_mid_motion = best_motion(settings, evidence->scores, 1) != JK_NO_CLASS;
    decider->motion_fired = decider->motion_fired && is_mid_motion;
    decider->calm_ms = extend_streak(decider->calm_ms, !is_mid_motion, time);

    jk_outcome outcome = {.event = fire_motion(decider, settings, evidence->scores),
                          .released = JK_NO_CLASS};
    if (settings->class_count > 0) {
        bool still = is_still(decider, settings, evidence, time);
        smooth(decider, settings, evidence, still, time);
        follow_leader(decider, settings, time);
        outcome.released = follow_held(decider, settings, time);
        if (still && decider->holding) {
            outcome.event = repeat_hold(decider, settings, time);
            outcome.repeat = outcome.event != JK_NO_CLASS;
        } else if (still) {
            outcome.event = begin_hold(decider, settings, time);
        }
    }
    start_timers(decider, settings, outcome);
    return outcome;
}
