#include "janken/decision.h"

bool jk_decision_is_valid(const jk_decision *settings)
{
    return settings->class_count >= 2 && settings->class_count <= JK_DECISION_MAX_CLASSES &&
           settings->none_class >= JK_NO_CLASS && settings->none_class < settings->class_count &&
           settings->leave > 0 && settings->leave <= settings->enter && settings->hold_frames > 0 &&
           settings->release_frames > 0;
}

static int best_class(const jk_decision *settings, const uint8_t *scores)
{
    int best = 0;
    for (int i = 1; i < settings->class_count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return best;
}

int jk_decision_classify(const jk_decision *settings, const uint8_t *scores)
{
    int best = best_class(settings, scores);
    bool doubtful = settings->none_class != JK_NO_CLASS && scores[best] < settings->threshold;
    return doubtful ? settings->none_class : best;
}

static uint8_t extend_streak(uint8_t streak, bool continues)
{
    return continues ? (uint8_t)(streak + (streak < UINT8_MAX)) : 0;
}

/* Rounds towards the new score, so that a steady score is reached exactly. */
static void smooth(jk_decider *decider, const jk_decision *settings, const uint8_t *scores)
{
    for (int i = 0; i < settings->class_count; i++) {
        int score = scores ? scores[i] : 0;
        int lag = (decider->smoothed[i] - score) * settings->smoothing / 256;
        decider->smoothed[i] = (uint8_t)(score + lag);
        decider->risen_frames[i] =
            extend_streak(decider->risen_frames[i], decider->smoothed[i] >= settings->leave);
    }
}

static void follow_leader(jk_decider *decider, const jk_decision *settings)
{
    int leader = jk_decision_classify(settings, decider->smoothed);
    uint8_t score = decider->smoothed[leader];
    bool has_hovered = decider->risen_frames[leader] > settings->doubt_frames;
    bool convincing = leader != settings->none_class && score >= settings->enter &&
                      (!has_hovered || score >= settings->sure);
    uint8_t streak = leader == decider->leader ? decider->leader_streak : 0;
    decider->leader = (uint8_t)leader;
    decider->leader_streak = extend_streak(streak, convincing);
}

int jk_decider_update(jk_decider *decider, const jk_decision *settings, const uint8_t *scores)
{
    smooth(decider, settings, scores);
    follow_leader(decider, settings);
    if (decider->holding) {
        bool faded = decider->smoothed[decider->held] < settings->leave;
        decider->release_streak = extend_streak(decider->release_streak, faded);
        decider->holding = decider->release_streak < settings->release_frames;
    }
    if (decider->holding || decider->leader_streak < settings->hold_frames) {
        return JK_NO_CLASS;
    }
    decider->holding = true;
    decider->held = decider->leader;
    decider->release_streak = 0;
    return decider->held;
}
