/* A log starts, stops or restarts at any byte, which may leave a frame with "40" for 1740. Only the
 * same zone in the frames around it can show that. */
#include "data/import/text/runs.h"

enum {
    FEWEST_COMPARED = 3,
    FRAMES_EACH_WAY = 8,
};

typedef struct {
    jk_run_list frames;
    jk_row_layout layout;
    const jk_runs *runs;
} frame_table;

static bool is_distance(double value)
{
    return value > 0 && value < JK_NO_RETURN && value != UINT8_MAX;
}

/* Of the zone that is `column` of the run at `place`. */
static double zone_value(const frame_table *table, size_t place, size_t column)
{
    const jk_run *run = table->frames.items[place];
    return run ? jk_run_value(run, table->runs, table->layout.skip + column) : NAN;
}

/* A number that lost digits is far below its zone's others, unless those hardly vary: then it need
 * only be well below them. A real one is mostly like the zone beside it. */
static bool lacks_digits(const frame_table *table, size_t place, bool is_first)
{
    size_t height = table->layout.height, column = is_first ? 0 : table->layout.width - 1;
    size_t frames = 0, compared = 0, empty = 0;
    size_t end = JK_MIN(place + (FRAMES_EACH_WAY + 1) * height, table->frames.count);
    double value = zone_value(table, place, column), lowest = INFINITY, highest = 0;
    for (size_t at = place - JK_MIN(place / height, FRAMES_EACH_WAY) * height; at < end;
         at += height) {
        double other = zone_value(table, at, column);
        frames += at != place;
        empty += isfinite(other) == 0;
        if (at != place && is_distance(other)) {
            lowest = fmin(lowest, other);
            highest = fmax(highest, other);
            compared++;
        }
    }
    if (compared < FEWEST_COMPARED || !is_distance(value)) {
        /* The text may also stop just after a separator. */
        return compared >= FEWEST_COMPARED && value == JK_CELL_EMPTY && empty == 1 &&
               table->frames.items[place]->lines.last == table->runs->open_line;
    }
    /* Every file has a first number, and a zone that often lacks a return may read anything. */
    if (is_first && 4 * compared < 3 * frames) {
        return false;
    }
    double beside = table->layout.width > 1
                        ? zone_value(table, place, column ? column - 1 : 1)
                        : zone_value(table, place % height ? place - 1 : place + 1, 0);
    bool is_steady = highest < 1.1 * lowest && floor(log10(value)) < floor(log10(lowest));
    return lowest >= 100 && (is_steady ? 1.5 : 3) * value < lowest &&
           !(fabs(beside - value) < value / 8);
}

/* The places of the frame's first and last run in the text. */
static void find_ends(size_t ends[2], const frame_table *table, size_t start)
{
    jk_run *const *runs = table->frames.items;
    ends[0] = ends[1] = start;
    for (size_t at = start; at < start + table->layout.height; at++) {
        ends[0] = !runs[ends[0]] || (runs[at] && runs[at] < runs[ends[0]]) ? at : ends[0];
        ends[1] = !runs[ends[1]] || (runs[at] && runs[at] > runs[ends[1]]) ? at : ends[1];
    }
}

void jk_drop_cut_frames(jk_run_list *frames, jk_row_layout layout, const jk_runs *runs)
{
    size_t count = frames->count / JK_MAX(layout.height, 1), kept = 0;
    if (count <= FEWEST_COMPARED) {
        return;
    }
    const frame_table table = {*frames, layout, runs};
    size_t(*ends)[2] = jk_alloc(count, sizeof *ends);
    /* Before each frame, in lines and in runs. Where it is wider than usual, the log was broken. */
    size_t *gaps = jk_alloc(count + 1, sizeof *gaps), usual_gap = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        find_ends(ends[i], &table, i * layout.height);
        if (i > 0) {
            const jk_run *first = frames->items[ends[i][0]],
                         *before = frames->items[ends[i - 1][1]];
            gaps[i] = first->lines.first - before->lines.last + (size_t)(first - before);
            usual_gap = JK_MIN(usual_gap, gaps[i]);
        }
    }
    gaps[count] = usual_gap;
    bool *is_cut = jk_alloc(count, sizeof *is_cut);
    for (size_t i = 0; i < count; i++) {
        const jk_run *first = frames->items[ends[i][0]], *last = frames->items[ends[i][1]];
        bool may_lack_start = (i == 0 || (runs->is_log && gaps[i] != usual_gap)) && !first->tag &&
                              !first->is_json && first->column + layout.skip == 1;
        bool may_lack_end =
            (last->lines.last == runs->open_line || (runs->is_log && gaps[i + 1] != usual_gap)) &&
            !last->is_json && last->count == layout.skip + layout.width;
        is_cut[i] = (may_lack_start && lacks_digits(&table, ends[i][0], true)) ||
                    (may_lack_end && lacks_digits(&table, ends[i][1], false));
    }
    for (size_t i = 0; i < frames->count; i++) {
        frames->items[kept] = frames->items[i];
        kept += !is_cut[i / layout.height];
    }
    frames->count = kept;
    free(ends);
    free(gaps);
    free(is_cut);
}
