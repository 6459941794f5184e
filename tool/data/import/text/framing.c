/* Finds where each frame starts and ends among runs of one name. */
#include "data/import/text/runs.h"

#define MAX_CHANNELS 4      /* numbers for each zone in a grid's row */
#define MAX_SPARE_COLUMNS 4 /* beside a grid's row */
#define MAX_GAPPED_COLUMNS 1024
#define FEWEST_STUDIED 4 /* rows that show what a column holds */
#define SMALLEST_DISTANCE 20
#define LARGEST_READING 100 /* of a temperature, a rate or a size */

size_t jk_row_filled_count(const jk_run *row, const jk_runs *runs)
{
    size_t filled = row->count;
    while (filled > 0 && runs->values[row->first + filled - 1] == JK_CELL_EMPTY) {
        filled--;
    }
    return filled;
}

size_t jk_rows_usual_count(jk_run_list rows, const jk_runs *runs)
{
    size_t longest = 0, usual = 0;
    for (size_t i = 0; i < rows.count; i++) {
        longest = JK_MAX(longest, rows.items[i]->count);
    }
    /* Each row weighs as much as it is long, so that a few short ones never win. */
    size_t *weights = jk_alloc(longest + 1, sizeof *weights);
    for (size_t i = 0; i < rows.count; i++) {
        size_t count = rows.items[i]->count;
        weights[count] += jk_row_filled_count(rows.items[i], runs) > 0 ? count : 0;
        usual = weights[count] > weights[usual] ? count : usual;
    }
    free(weights);
    return usual;
}

typedef struct {
    bool is_blank;        /* it has no number in any row */
    bool counts;          /* it rises in even steps, as a time or a row's number does */
    bool may_be_an_aside; /* it never falls, or is too small for a distance */
    bool is_reading;      /* it is always small, and never 0, as a temperature is */
    bool may_be_labels;   /* it has several small whole numbers, and no others */
} column_traits;

static column_traits study_column(jk_run_list rows, const jk_runs *runs, size_t count,
                                  size_t column)
{
    size_t seen = 0, blank = 0, even = 0, falls = 0, small = 0, huge = 0, readings = 0, codes = 0,
           changes = 0;
    float previous = 0, previous_step = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.items[i]->count == count && jk_row_filled_count(rows.items[i], runs) > 0) {
            float value = runs->values[rows.items[i]->first + column];
            float step = seen++ ? value - previous : 0;
            blank += isinf(value) != 0;
            small += value < SMALLEST_DISTANCE;
            huge += value > 1e6f && value < 4e9f;
            readings += value > 0 && value < LARGEST_READING;
            codes += value >= 0 && value < SMALLEST_DISTANCE && value == floorf(value);
            changes += step != 0;
            falls += step < 0;
            even += step > 0 && (previous_step == 0 ||
                                 JK_MAX(step, previous_step) <= 2 * JK_MIN(step, previous_step));
            previous_step = step > 0 ? step : previous_step;
            previous = value;
        }
    }
    bool counts =
        (seen >= FEWEST_STUDIED && 4 * even > 3 * (seen - 1)) || (huge == seen && falls == 0);
    return (column_traits){blank == seen, counts, falls == 0 || small == seen || counts,
                           readings == seen, codes == seen && changes > 0};
}

static size_t height_for(size_t width, const jk_sensor *sensor)
{
    if (width == 0 || width % jk_sensor_zones(sensor) == 0) {
        return width > 0;
    }
    if (width % sensor->width == 0 && width / sensor->width <= MAX_CHANNELS) {
        return sensor->height;
    }
    return width == sensor->height ? sensor->width : 0;
}

typedef enum {
    SPARE_COUNTERS, /* and blank columns */
    SPARE_READINGS, /* too */
    SPARE_LABELS,   /* too */
} spare_kinds;

/* How many columns at one end of the rows are no distances. */
static size_t count_spare(jk_run_list rows, const jk_runs *runs, size_t count, bool at_end,
                          spare_kinds kinds)
{
    size_t spare = 0;
    for (size_t counters = 0; spare < count && counters < MAX_SPARE_COLUMNS; spare++) {
        column_traits traits = study_column(rows, runs, count, at_end ? count - 1 - spare : spare);
        bool is_aside = traits.may_be_labels ? kinds == SPARE_LABELS
                                             : traits.is_reading && kinds >= SPARE_READINGS;
        if (!traits.is_blank && !traits.counts && !is_aside) {
            break;
        }
        counters += !traits.is_blank;
    }
    return spare;
}

/* Only a few numbers may be left over: more would mean that the rows are something else. */
static jk_row_layout layout_from_column(jk_run_list rows, const jk_runs *runs, size_t count,
                                        size_t skip, const jk_sensor *sensor)
{
    size_t zones = jk_sensor_zones(sensor), rest = count - skip;
    size_t width = rest >= zones ? rest - rest % zones : sensor->width;
    size_t end = JK_MAX(count - count_spare(rows, runs, count, true, SPARE_COUNTERS), skip + width);
    bool fits = rest >= zones ? end == skip + width ||
                                    skip % zones + end - skip - width <= JK_MAX(zones / 4, 8)
                              : rest >= width && end - width <= MAX_SPARE_COLUMNS;
    fits = fits && !study_column(rows, runs, count, skip).counts;
    return (jk_row_layout){skip, width, fits ? height_for(width, sensor) : 0};
}

static jk_row_layout find_layout(jk_run_list rows, const jk_runs *runs, size_t count,
                                 const jk_reading *reading)
{
    size_t last = rows.count - 1, from = reading->options->from_column;
    while (rows.items[last]->count != count) {
        last--;
    }
    size_t column = rows.items[last]->column;
    if (from >= column && from < column + count) {
        return layout_from_column(rows, runs, count, from - column, reading->sensor);
    }
    /* An empty column at an edge may also be a zone that never has a return. */
    size_t leading = count_spare(rows, runs, count, false, SPARE_COUNTERS);
    size_t trailing = JK_MIN(count_spare(rows, runs, count, true, SPARE_COUNTERS), count - leading);
    size_t zones = jk_sensor_zones(reading->sensor), filled = count - leading - trailing;
    for (size_t back = 0; back <= leading + trailing; back++) {
        size_t height = height_for(filled + back, reading->sensor);
        if (height == 1 || (height > 1 && (count < zones || back == 0))) {
            return (jk_row_layout){leading - JK_MIN(back, leading), filled + back, height};
        }
    }
    if (reading->options->frame_axis == 3 && rows.count % zones == 0 && filled > 1) {
        return (jk_row_layout){leading, filled, zones};
    }
    /* Other small numbers are spare if just a frame is left. Those that may be labels are only once
     * the user has said what they mean. */
    const jk_source_options *options = reading->options;
    bool has_labels = options->label_field || options->person_field ||
                      (options->renames && options->renames->count > 0);
    spare_kinds kinds = has_labels ? SPARE_LABELS : SPARE_READINGS;
    leading = count_spare(rows, runs, count, false, kinds);
    trailing = count_spare(rows, runs, count, true, kinds);
    return (jk_row_layout){leading, zones, leading + zones + trailing == count};
}

/* Blank columns may part grids that stand side by side. Takes them out of the rows of `count`
 * cells, and returns how many cells those then have. */
static size_t close_gaps(jk_run_list rows, jk_runs *runs, size_t count, const jk_sensor *sensor)
{
    size_t *kept = jk_alloc(count, sizeof *kept), width = 0;
    for (size_t x = 0; x < count; x++) {
        kept[width] = x;
        width += width % sensor->width != 0 || !study_column(rows, runs, count, x).is_blank;
    }
    bool fits = width > sensor->width && height_for(width, sensor) > 0;
    for (size_t i = 0; fits && i < rows.count; i++) {
        jk_run *row = rows.items[i];
        for (size_t x = 0; row->count == count && x < width; x++) {
            runs->values[row->first + x] = runs->values[row->first + kept[x]];
        }
        row->count = row->count == count ? (uint32_t)width : row->count;
    }
    free(kept);
    return fits ? width : count;
}

static uint32_t gap_before(jk_run *const *row)
{
    return row[0]->lines.first - row[-1]->lines.last;
}

/* The gap, in lines, that most rows have before them. It is the one within a grid. */
static uint32_t usual_gap(jk_run_list rows)
{
    uint32_t gap = 0;
    for (size_t i = 1, lead = 0; i < rows.count; i++) {
        gap = lead == 0 ? gap_before(&rows.items[i]) : gap;
        lead += gap == gap_before(&rows.items[i]) ? 1 : (size_t)-1;
    }
    return gap;
}

static size_t block_end(jk_run_list rows, size_t start, uint32_t gap)
{
    size_t end = start + 1;
    while (end < rows.count && gap_before(&rows.items[end]) == gap &&
           !(rows.items[end]->count > 1 && rows.items[end - 1]->ends_array)) {
        end++;
    }
    return JK_MIN(end, rows.count);
}

jk_run_list jk_rows_count_off(jk_run_list rows, size_t height, size_t *block_count)
{
    jk_run_list kept = {jk_alloc(rows.count, sizeof(jk_run *)), 0};
    uint32_t gap = usual_gap(rows);
    *block_count = 0;
    for (size_t start = 0, end; start < rows.count; start = end, ++*block_count) {
        end = block_end(rows, start, gap);
        size_t next_end = block_end(rows, end, gap);
        /* Another task's message may have come between two rows of one grid. */
        if ((end - start) % height != 0 && start > 0 && next_end < rows.count &&
            (next_end - start) % height == 0 && gap_before(&rows.items[end]) == gap + 1 &&
            !rows.items[end]->lines.follows_blank &&
            rows.items[end]->title != rows.items[end - 1]->title) {
            end = next_end;
        }
        for (size_t i = start; (end - start) % height == 0 && i < end; i++) {
            kept.items[kept.count++] = rows.items[i];
        }
    }
    return kept;
}

/* Rows may differ from the usual one in their empty cells at the end alone. In a shorter row, such
 * a cell only follows the last separator, and is no zone. */
static jk_run_list select_rows(jk_run_list rows, const jk_runs *runs, size_t count,
                               jk_row_layout layout, bool with_empty)
{
    size_t usual_filled = layout.skip + layout.width;
    for (size_t i = 0; i < rows.count; i++) {
        size_t filled =
            rows.items[i]->count == count ? jk_row_filled_count(rows.items[i], runs) : 0;
        usual_filled = JK_MAX(usual_filled, filled);
    }
    jk_run_list selected = {jk_alloc(rows.count, sizeof(jk_run *)), 0};
    for (size_t i = 0; i < rows.count; i++) {
        jk_run *row = rows.items[i];
        size_t filled = jk_row_filled_count(row, runs);
        size_t cells = row->count < count && filled > 0 ? filled : row->count;
        if (cells >= usual_filled && filled <= usual_filled && (filled > 0 || with_empty)) {
            selected.items[selected.count++] = row;
        }
    }
    return selected;
}

static bool drop_mistyped(jk_run_list *rows, const jk_runs *runs, jk_row_layout layout,
                          const jk_reading *reading, jk_error *error)
{
    size_t kept = 0, clean = 0;
    for (size_t i = 0; i < rows->count; i++) {
        clean += !rows->items[i]->word;
    }
    for (size_t i = 0; i < rows->count; i++) {
        jk_run *row = rows->items[i];
        size_t at = layout.skip, end = layout.skip + layout.width;
        while (row->word && at < end && runs->values[row->first + at] != JK_CELL_MISTYPED) {
            at++;
        }
        if (!row->word || at == end) {
            rows->items[kept++] = row;
        } else if (!reading->options->skip_bad) {
            return jk_fail(
                error, "%s:%u: column %zu holds \"%.40s\", which is not a number. %s.",
                reading->name, row->lines.first, row->column + at, runs->words.items[row->word],
                strstr(runs->words.items[row->word], "\uFFFD") ? "Save the file as UTF-8"
                : clean >= layout.height ? "Correct it, or leave the frame out with --skip-bad"
                                         : "Save every value as a decimal number");
        }
    }
    rows->count = kept;
    return true;
}

bool jk_rows_to_frames(jk_run_list *frames, jk_row_layout *layout, jk_run_list rows,
                       bool are_numbered, jk_runs *runs, const jk_reading *reading, jk_error *error)
{
    size_t count = jk_rows_usual_count(rows, runs), fewest_lost = SIZE_MAX;
    *frames = (jk_run_list){0};
    *layout = count ? find_layout(rows, runs, count, reading) : (jk_row_layout){0};
    if (count > 0 && count <= MAX_GAPPED_COLUMNS && layout->height == 0) {
        count = close_gaps(rows, runs, count, reading->sensor);
        *layout = find_layout(rows, runs, count, reading);
    }
    /* A row of empty cells either parts two grids, or is a row without returns. */
    for (size_t pass = 0; pass < JK_MIN(layout->height, 2) && fewest_lost > 0; pass++) {
        jk_run_list selected = select_rows(rows, runs, count, *layout, pass == 1);
        if (!drop_mistyped(&selected, runs, *layout, reading, error)) {
            free(selected.items);
            free(frames->items);
            return false;
        }
        if (are_numbered) {
            *frames = selected;
            return true;
        }
        size_t blocks;
        jk_run_list whole = jk_rows_count_off(selected, layout->height, &blocks);
        /* Grids that touch can be counted off from either end of the text, unless both are torn. */
        if (blocks == 1 && layout->height > 1 && whole.count > layout->height &&
            rows.items[0]->count < count && rows.items[rows.count - 1]->count < count) {
            whole.count = 0;
        }
        if (selected.count - whole.count < fewest_lost) {
            fewest_lost = selected.count - whole.count;
            free(frames->items);
            *frames = whole;
            reading->frames->summary.grids_touch |=
                layout->height > 1 && blocks < whole.count / layout->height;
        } else {
            free(whole.items);
        }
        free(selected.items);
    }
    return true;
}

static bool first_zone_counts_rows(jk_run_list frames, jk_row_layout layout, const jk_runs *runs)
{
    double start = jk_run_value(frames.items[0], runs, layout.skip);
    bool counts = frames.count >= FEWEST_STUDIED && (start == 0 || start == 1);
    for (size_t i = 1; counts && i < frames.count; i++) {
        counts = jk_run_value(frames.items[i], runs, layout.skip) == start + (double)i;
    }
    return counts;
}

static bool often_falls(jk_run_list column)
{
    size_t falls = 0;
    for (size_t i = 1; i < column.count; i++) {
        falls += column.items[i]->value < column.items[i - 1]->value;
    }
    return column.count >= FEWEST_STUDIED && 5 * falls >= column.count;
}

/* In metres every zone is as small as a reading, so the one before must differ. */
static bool last_zone_is_spare(jk_run_list frames, jk_row_layout layout, const jk_runs *runs)
{
    size_t count = frames.items[0]->count, end = layout.skip + layout.width;
    column_traits last = study_column(frames, runs, count, end - 1);
    return last.is_blank ||
           (last.is_reading && !study_column(frames, runs, count, end - 2).is_reading);
}

bool jk_rows_check_alignment(jk_run_list frames, jk_row_layout layout, jk_run_list before,
                             const jk_runs *runs, const jk_reading *reading, jk_error *error)
{
    const jk_run *first = frames.items[0];
    if (first_zone_counts_rows(frames, layout, runs)) {
        return jk_fail(error,
                       "%s:%u: column %zu counts the rows, but stands in the first zone's place. "
                       "Name it in the header, and give every row all %zu distances.",
                       reading->name, first->lines.first, first->column + layout.skip,
                       layout.width);
    }
    /* Either sign alone is common: a table may be shuffled, and a corner may have no return. */
    if (often_falls(before) && last_zone_is_spare(frames, layout, runs)) {
        const char *name = runs->words.items[before.items[0]->tag];
        return jk_fail(
            error,
            "%s:%u: its \"%s\" rises and falls, and its last zone holds no distance, as if "
            "the rows lacked a column. Delete that column's name from the header; or, if "
            "none is missing, sort the rows by \"%s\".",
            reading->name, first->lines.first, name, name);
    }
    return true;
}

bool jk_rows_fail(jk_run_list rows, const jk_runs *runs, const jk_reading *reading, jk_error *error)
{
    const jk_sensor *sensor = reading->sensor;
    size_t count = jk_rows_usual_count(rows, runs), zones = jk_sensor_zones(sensor), first = 0;
    while (rows.items[first]->count != count) {
        first++;
    }
    const jk_run *row = rows.items[first];
    jk_row_layout layout = find_layout(rows, runs, count, reading);
    if (layout.height > 1) {
        return jk_fail(
            error,
            "%s: has %zu rows of %zu numbers, which do not make whole grids of %zu rows. "
            "Delete the rows of any incomplete grid, or check \"sensor\" in janken.json.",
            reading->name, rows.count, layout.width, layout.height);
    }
    size_t skip = 0, extra = count - JK_MIN(count, count >= zones ? zones : sensor->width);
    extra %= JK_MAX(zones, 1);
    while (skip < extra && study_column(rows, runs, count, skip).may_be_an_aside) {
        skip++;
    }
    jk_error advice = {.message = "Check \"sensor\" in janken.json"};
    if (rows.count == zones && count < zones && (count < sensor->width || skip < extra)) {
        jk_error_set(&advice, false,
                     "If each column is a frame, add --frame-axis 3; else check \"sensor\" in "
                     "janken.json");
    } else if (layout_from_column(rows, runs, count, skip, sensor).height > 0 &&
               (skip == extra || study_column(rows, runs, count, count - 1).may_be_an_aside)) {
        jk_error_set(&advice, false,
                     "If the distances start in column %zu, add --from-column %zu, which ignores "
                     "the other columns. If one has numbers for classes, add --map THEIRS=OURS too",
                     row->column + skip, row->column + skip);
    } else if (count > zones && extra <= MAX_SPARE_COLUMNS &&
               layout_from_column(rows, runs, count, extra, sensor).height > 0) {
        jk_error_set(&advice, false,
                     "Add a header that names each column, with z0 to z%zu for the distances",
                     zones - 1);
    }
    return jk_fail(error,
                   "%s:%u: has %zu numbers in a row, but the %dx%d sensor has %zu to a frame and "
                   "%d to a row. %s.",
                   reading->name, row->lines.first, count, sensor->width, sensor->height, zones,
                   sensor->width, advice.message);
}
