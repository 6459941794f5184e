/* Decides which statuses and flags mean a good zone, and which frame each belongs to. */
#include <string.h>

#include "data/import/channels.h"
#include "janken/vl53l5.h"

/* ST's drivers have 5 and 9 for a valid zone. Their X-CUBE wrappers turn both into 0. */
static bool find_good_values(const jk_reading *reading, jk_zone_marks *marks, jk_error *error)
{
    const jk_channel *channel = marks->channel;
    const bool *stated = reading->options->valid_statuses;
    if (channel->role == JK_ROLE_VALID || channel->role == JK_ROLE_INVALID) {
        memset(marks->is_good, channel->role == JK_ROLE_VALID, sizeof marks->is_good);
        marks->is_good[0] = channel->role == JK_ROLE_INVALID;
        return true;
    }
    if (memchr(stated, true, sizeof marks->is_good)) {
        memcpy(marks->is_good, stated, sizeof marks->is_good);
        return true;
    }
    for (uint32_t status = 1; status <= UINT8_MAX; status++) {
        marks->is_good[status] = jk_vl53l5_status_is_valid(status);
    }
    marks->is_good[0] = channel->values.valid_statuses == 0;
    if (channel->role == JK_ROLE_STATUS && channel->values.kind != JK_VALUES_FLAGS &&
        channel->values.kind <= JK_VALUES_CODES) {
        return true;
    }
    return jk_fail(error,
                   "%s: its field \"%s\" marks zones, but not with ST's statuses. Say which values "
                   "mean a valid zone, as in --valid-status %d.",
                   reading->name, channel->name, channel->values.ones > channel->values.zeros);
}

/* Statuses are printed after their distances, unless the numbers in their titles, the lines between
 * them or the file's ends show that they come first. */
static bool comes_first(const jk_channels *channels, const jk_reading *reading,
                        const jk_channel *marks, const jk_channel *distances)
{
    size_t numbered_above = 0, numbered_below = 0, nearer_above = 0, nearer_below = 0;
    for (size_t i = 0, at = 0; i < distances->count; i++) {
        jk_line_span own = jk_channel_lines(distances, i);
        while (at < marks->count && jk_channel_lines(marks, at).first < own.first) {
            at++;
        }
        if (at > 0 && at < marks->count) {
            jk_line_span above = jk_channel_lines(marks, at - 1),
                         below = jk_channel_lines(marks, at);
            numbered_above +=
                own.number && own.number == above.number && own.number != below.number;
            numbered_below +=
                own.number && own.number == below.number && own.number != above.number;
            nearer_above += own.first - above.last < below.first - own.last;
            nearer_below += below.first - own.last < own.first - above.last;
        }
    }
    if (3 * JK_MAX(numbered_above, numbered_below) > distances->count) {
        return numbered_above > numbered_below;
    }
    jk_line_span mark = jk_channel_lines(marks, marks->count - 1);
    jk_line_span distance = jk_channel_lines(distances, distances->count - 1);
    if (mark.follows_blank != distance.follows_blank && marks->count > 1) {
        return mark.follows_blank;
    }
    /* With nothing else in the file, the nearer ones belong together. */
    if (channels->count == 2 && 2 * JK_MAX(nearer_above, nearer_below) > distances->count) {
        return nearer_above > nearer_below;
    }
    return !reading->frames->starts_torn && mark.first < distance.first &&
           jk_channel_lines(marks, 0).first < jk_channel_lines(distances, 0).first;
}

/* Returns how many frames have a match. */
static size_t match_frames(const jk_channels *channels, const jk_reading *reading,
                           jk_zone_marks *marks, const jk_channel *distances)
{
    const jk_channel *channel = marks->channel;
    size_t count = distances->count, matched = 0;
    bool has_lines = channel->field->lines && distances->field->lines;
    bool in_turns =
        has_lines &&
        jk_channel_lines(channel, 0).first < jk_channel_lines(distances, count - 1).first &&
        jk_channel_lines(distances, 0).first < jk_channel_lines(channel, channel->count - 1).first;
    size_t beside = 0; /* frames on the same lines, which a shuffled table has in any order */
    while (has_lines && channel->count == count && beside < count &&
           jk_channel_lines(channel, beside).first == jk_channel_lines(distances, beside).first) {
        beside++;
    }
    bool by_line = has_lines && beside < count && (in_turns || channel->count != count);
    bool is_first = by_line && comes_first(channels, reading, channel, distances);
    marks->frames = jk_alloc(count, sizeof(size_t));
    for (size_t i = 0, at = 0; i < count; i++) {
        marks->frames[i] = !by_line && channel->count == count ? i : SIZE_MAX;
        uint32_t line = by_line ? jk_channel_lines(distances, i).first : 0;
        uint32_t next =
            by_line && i + 1 < count ? jk_channel_lines(distances, i + 1).first : UINT32_MAX;
        while (by_line && at < channel->count && jk_channel_lines(channel, at).first < line) {
            marks->frames[i] = is_first ? at : SIZE_MAX;
            at++;
        }
        uint32_t own =
            by_line && at < channel->count ? jk_channel_lines(channel, at).first : UINT32_MAX;
        if (own == line || (!is_first && own < next)) {
            marks->frames[i] = at++;
        }
        matched += marks->frames[i] != SIZE_MAX;
    }
    return matched;
}

/* Where a role comes twice, as in "status_left" and "status_right", the names tell which is meant.
 */
static bool belongs_to(const jk_channels *channels, const jk_channel *marks,
                       const jk_channel *distances)
{
    size_t namesakes = 0;
    for (size_t i = 0; i < channels->count; i++) {
        namesakes += channels->items[i].role == marks->role;
    }
    return namesakes == 1 || strcmp(jk_name_qualifier(marks->name).text,
                                    jk_name_qualifier(distances->name).text) == 0;
}

bool jk_zone_marks_find(const jk_channels *channels, const jk_reading *reading,
                        const jk_channel *distances, jk_zone_marks *all, size_t *count,
                        jk_error *error)
{
    const jk_channel *unmatched = NULL;
    for (const jk_channel *at = channels->items; at < channels->items + channels->count; at++) {
        if (at == distances || !jk_role_marks_zones(at->role) || *count == JK_MAX_ZONE_MARKS) {
            continue;
        }
        if (!belongs_to(channels, at, distances)) {
            unmatched = *count == 0 ? at : NULL;
            continue;
        }
        jk_zone_marks *marks = &all[(*count)++];
        marks->channel = at;
        size_t matched = match_frames(channels, reading, marks, distances);
        unmatched = matched == 0 || 3 * (matched + 1) < 2 * distances->count ? at : NULL;
        if (unmatched) {
            break;
        }
        if (!find_good_values(reading, marks, error)) {
            return false;
        }
    }
    return !unmatched || jk_fail_unmatched_marks(reading, unmatched->name, error);
}

bool jk_fail_unmatched_marks(const jk_reading *reading, const char *name, jk_error *error)
{
    return jk_fail(error,
                   "%s: its field \"%s\" marks zones, but cannot be matched to the distances. Save "
                   "one status for each zone of each frame, as a number of its own.",
                   reading->name, name);
}
