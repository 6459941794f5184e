/* Sorts the runs of a text by name, and makes a field of each name. */
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"
#include "janken/vl53l9.h"

enum {
    LONGEST_ZONE_ROW = 6,
    MAX_SPARE_FIELDS = 8, /* at each end of a row */
};

typedef struct {
    jk_fields *fields;
    jk_runs *runs;
    const jk_reading *reading;
    jk_run_list sorted;
    jk_run_list row_numbers, column_numbers; /* of grids whose lines have them */
    jk_run_list misfit;                      /* the largest list of rows that made none */
    size_t misfit_values;
    const char *odd_marks; /* the name of rows of statuses that made none */
} gatherer;

static const char *word_of(const gatherer *gather, uint32_t word)
{
    return gather->runs->words.items[word];
}

/* Rows, then single numbers, then texts. */
static int kind_of(const jk_run *run)
{
    return run->count > 1 ? 0 : run->count == 1 ? 1 : 2;
}

static int compare_runs(const void *left, const void *right)
{
    const jk_run *a = *(jk_run *const *)left, *b = *(jk_run *const *)right;
    if (kind_of(a) != kind_of(b)) {
        return kind_of(a) - kind_of(b);
    }
    return a->tag != b->tag ? (a->tag > b->tag ? 1 : -1) : (a > b) - (a < b);
}

/* The runs of one kind and tag that follow `previous`; none at the end. */
static jk_run_list next_list(const gatherer *gather, jk_run_list previous)
{
    jk_run_list list = {previous.items ? previous.items + previous.count : gather->sorted.items, 0};
    while (list.items + list.count < gather->sorted.items + gather->sorted.count &&
           kind_of(list.items[list.count]) == kind_of(list.items[0]) &&
           list.items[list.count]->tag == list.items[0]->tag) {
        list.count++;
    }
    return list;
}

#define FOR_EACH_LIST(list, gather)                                                                \
    for (jk_run_list list = next_list(gather, (jk_run_list){0}); (list).count > 0;                 \
         (list) = next_list(gather, list))

/* Without a project, the size is that of the longest list's rows. */
static void guess_sensor(const gatherer *gather)
{
    jk_run_list rows = {0};
    FOR_EACH_LIST(list, gather)
    {
        rows = kind_of(list.items[0]) == 0 && list.count > rows.count ? list : rows;
    }
    size_t count = jk_rows_usual_count(rows, gather->runs), side = (size_t)sqrt((double)count);
    jk_sensor *sensor = gather->reading->sensor;
    jk_sensor_take_size(sensor, 8, 8);
    if (count % JK_VL53L9_WIDTH == 0 && count > 0) {
        jk_sensor_take_size(sensor, JK_VL53L9_WIDTH, JK_VL53L9_HEIGHT);
    } else if (side * side == count && count != 9) {
        jk_sensor_take_size(sensor, JK_MAX(side, 4), JK_MAX(side, 4));
    } else if (count > 9 && count < 64 && count != 18) {
        jk_sensor_take_size(sensor, count, rows.count);
    }
}

/* Frees `frames`. */
static bool add_frames(gatherer *gather, jk_run_list frames, jk_row_layout layout, jk_error *error)
{
    size_t count = frames.count / JK_MAX(layout.height, 1);
    if (count == 0 || !jk_frame_count_check(count, gather->reading->name, error)) {
        free(frames.items);
        return count == 0;
    }
    const jk_run *middle = NULL;
    for (size_t i = frames.count / 2; !middle; i = (i + 1) % frames.count) {
        middle = frames.items[i];
    }
    const char *title = word_of(gather, middle->count > 1 ? middle->title : 0);
    bool is_titled = !middle->tag && jk_name_mentions(title, JK_ROLE_DISTANCE);
    jk_field *field =
        jk_fields_add(gather->fields, is_titled ? title : word_of(gather, middle->tag));
    float *out = jk_alloc(frames.count * layout.width, sizeof *out);
    field->values = (jk_array){JK_DTYPE_FLOAT32, 3, {count, layout.height, layout.width}, out};
    field->lines = jk_alloc(count, sizeof *field->lines);
    field->mm_per_unit = middle->mm_per_unit;
    for (size_t i = 0; i < frames.count; i++) {
        jk_run *run = frames.items[i];
        if (!run) {
            *out++ = NAN;
            continue;
        }
        jk_line_span *lines = &field->lines[i / layout.height];
        *lines = lines->last == 0 ? run->lines : *lines;
        lines->first = JK_MIN(lines->first, run->lines.first);
        lines->last = JK_MAX(lines->last, run->lines.last);
        field->mm_per_unit = field->mm_per_unit > 0 ? field->mm_per_unit : run->mm_per_unit;
        double scale = run->mm_per_unit > 0 ? run->mm_per_unit / field->mm_per_unit : 1;
        run->is_used = true;
        for (size_t x = 0; x < layout.width; x++) {
            *out++ = (float)(scale * jk_run_value(run, gather->runs, layout.skip + x));
        }
    }
    jk_pieces_sort_zones(&field->values, jk_sensor_zones(gather->reading->sensor));
    gather->runs->frame_values += frames.count * layout.width;
    free(frames.items);
    return true;
}

/* Whether the rows are JSON's lists of every frame's label, person or time. Several with a value
 * for each zone are frames, whatever their name. */
static bool lists_values(const gatherer *gather, jk_run_list rows)
{
    const jk_run *row = rows.items[rows.count / 2];
    jk_role role = jk_role_of(word_of(gather, row->tag));
    return row->is_json && role >= JK_ROLE_PERSON && role <= JK_ROLE_TIME &&
           (rows.count <= 2 || row->count != jk_sensor_zones(gather->reading->sensor));
}

static void add_values(gatherer *gather, jk_run_list list)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        count += JK_MAX(list.items[i]->count, 1);
    }
    jk_field *field = jk_fields_add(gather->fields, word_of(gather, list.items[0]->tag));
    bool is_text = list.items[0]->count == 0;
    double *numbers = jk_alloc(count, sizeof *numbers);
    uint32_t *words = (void *)numbers;
    field->values = (jk_array){is_text ? JK_DTYPE_TEXT : JK_DTYPE_FLOAT64, 1, {count}, numbers};
    jk_line_span *lines = field->lines = jk_alloc(count, sizeof *lines);
    for (size_t i = 0; i < list.count; i++) {
        for (size_t x = 0; x < JK_MAX(list.items[i]->count, 1); x++) {
            if (is_text) {
                *words++ = list.items[i]->word;
            } else {
                *numbers++ = jk_run_value(list.items[i], gather->runs, x);
            }
            *lines++ = list.items[i]->lines;
        }
    }
}

/* How many whole numbers the list's values span, counting from 0 or 1; else 0. */
static size_t index_range(jk_run_list list)
{
    double lowest = INFINITY, highest = 0;
    for (size_t i = 0; i < list.count; i++) {
        double value = list.items[i]->value;
        if (list.items[i]->count != 1 || value != floor(value) || value > JK_DATASET_MAX_FRAMES) {
            return 0;
        }
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
    }
    return lowest == 0 || lowest == 1 ? (size_t)(highest - lowest) + 1 : 0;
}

/* The values whose name has the role, and that count through `range` places; else none. */
static jk_run_list find_counter(const gatherer *gather, jk_role role, size_t range)
{
    FOR_EACH_LIST(list, gather)
    {
        if (jk_name_mentions(word_of(gather, list.items[0]->tag), role) &&
            index_range(list) == range) {
            return list;
        }
    }
    return (jk_run_list){0};
}

static bool stands_beside(jk_run_list numbers, const jk_run *row)
{
    size_t at = 0;
    while (at < numbers.count && numbers.items[at]->lines.first != row->lines.first) {
        at++;
    }
    return at < numbers.count;
}

/* Whether each line says which of a grid's rows or columns it is. */
static bool find_line_numbers(const gatherer *gather, jk_run_list rows, jk_piece_numbers *numbers,
                              bool *are_columns)
{
    const jk_run *middle = rows.items[rows.count / 2];
    const jk_sensor *sensor = gather->reading->sensor;
    if (stands_beside(gather->row_numbers, middle)) {
        numbers->place[0] = gather->row_numbers;
    } else if (stands_beside(gather->column_numbers, middle)) {
        numbers->place[0] = gather->column_numbers;
        *are_columns = true;
    } else {
        *are_columns = jk_name_mentions(word_of(gather, middle->tag), JK_ROLE_COLUMN);
        numbers->are_in_tags =
            jk_pieces_number_themselves(rows, *are_columns ? sensor->width : sensor->height);
    }
    return numbers->place[0].count > 0 || numbers->are_in_tags;
}

/* Each column beside the distances, in rows that are whole frames, is a field. */
static void add_spare_columns(gatherer *gather, jk_run_list rows, jk_row_layout layout)
{
    const jk_run *first = rows.items[0];
    jk_run *cells = jk_alloc(rows.count, sizeof *cells);
    jk_run_list list = {jk_alloc(rows.count, sizeof(jk_run *)), rows.count};
    size_t end = JK_MIN(jk_row_filled_count(first, gather->runs),
                        layout.skip + layout.width + MAX_SPARE_FIELDS);
    for (size_t x = layout.skip - JK_MIN(layout.skip, MAX_SPARE_FIELDS); x < end; x++) {
        if (x >= layout.skip && x < layout.skip + layout.width) {
            continue;
        }
        bool is_text = jk_run_value(first, gather->runs, x) == JK_CELL_MISTYPED;
        uint32_t tag = jk_runs_word(gather->runs, jk_column_name(first->column + x).text);
        for (size_t i = 0; i < rows.count; i++) {
            cells[i] = (jk_run){tag, .word = rows.items[i]->word, .count = is_text ? 0u : 1u,
                                .lines = rows.items[i]->lines,
                                .value = jk_run_value(rows.items[i], gather->runs, x)};
            list.items[i] = &cells[i];
        }
        add_values(gather, list);
    }
    free(cells);
    free(list.items);
}

/* The column just before the row, if it is named as a time or a frame's number; else none. */
static jk_run_list find_clock_before(const gatherer *gather, const jk_run *row)
{
    FOR_EACH_LIST(list, gather)
    {
        const char *name = word_of(gather, list.items[0]->tag);
        if (kind_of(list.items[0]) == 1 && list.items[0]->column + 1 == row->column &&
            row->column > 1 &&
            (jk_role_of(name) == JK_ROLE_TIME || jk_name_mentions(name, JK_ROLE_FRAME))) {
            return list;
        }
    }
    return (jk_run_list){0};
}

/* Only rows that may be a frame's distances are checked. */
static bool check_alignment(const gatherer *gather, jk_run_list frames, jk_row_layout layout,
                            jk_error *error)
{
    jk_role role = jk_role_of(word_of(gather, frames.items[0]->tag));
    return layout.width != jk_sensor_zones(gather->reading->sensor) ||
           (role != JK_ROLE_DISTANCE && role < JK_ROLE_ZONE) ||
           jk_rows_check_alignment(frames, layout, find_clock_before(gather, frames.items[0]),
                                   gather->runs, gather->reading, error);
}

static bool gather_rows(gatherer *gather, jk_run_list rows, jk_error *error)
{
    jk_run_list frames;
    jk_row_layout layout;
    jk_piece_numbers numbers = {0};
    bool are_columns = false;
    bool are_numbered = find_line_numbers(gather, rows, &numbers, &are_columns);
    if (!jk_rows_to_frames(&frames, &layout, rows, are_numbered, gather->runs, gather->reading,
                           error)) {
        return false;
    }
    const jk_sensor *sensor = gather->reading->sensor;
    if (frames.count > 0 && layout.height > 1 && are_numbered) {
        jk_run_list printed = frames;
        frames = layout.height == (are_columns ? sensor->width : sensor->height)
                     ? jk_pieces_to_frames(printed, layout.height, numbers, gather->reading)
                     : jk_rows_count_off(printed, layout.height, &(size_t){0});
        gather->fields->are_by_column |= are_columns;
        free(printed.items);
    }
    jk_drop_cut_frames(&frames, layout, gather->runs);
    if (frames.count > 0 && layout.height == 1) {
        if (!check_alignment(gather, frames, layout, error)) {
            free(frames.items);
            return false;
        }
        add_spare_columns(gather, frames, layout);
    }
    const char *name = word_of(gather, rows.items[0]->tag);
    if (frames.count == 0 && rows.count > 2 && jk_role_marks_zones(jk_role_of(name)) &&
        rows.items[rows.count / 2]->count >= JK_FEWEST_ZONES) {
        gather->odd_marks = name;
    }
    size_t lost = jk_rows_usual_count(rows, gather->runs) * rows.count;
    if (frames.count == 0 && lost > gather->misfit_values) {
        gather->misfit = rows;
        gather->misfit_values = lost;
    }
    return add_frames(gather, frames, layout, error);
}

static bool find_numbers(const gatherer *gather, jk_piece_numbers *numbers, jk_error *error)
{
    jk_run_list *indexes = numbers->place;
    const jk_sensor *sensor = gather->reading->sensor;
    size_t zones = jk_sensor_zones(sensor);
    jk_run_list zone = {0};
    FOR_EACH_LIST(list, gather)
    {
        const char *name = word_of(gather, list.items[0]->tag);
        size_t range = list.count < zones ? 0 : index_range(list);
        bool is_row = (range && jk_name_mentions(name, JK_ROLE_ROW)) ||
                      (range == sensor->height && strcmp(name, "[1]") == 0);
        bool is_column = (range && jk_role_of(name) == JK_ROLE_COLUMN) ||
                         (range == sensor->width && strcmp(name, "[2]") == 0);
        bool is_zone =
            list.count >= zones && jk_role_of(name) == JK_ROLE_ZONE && !list.items[0]->index;
        if ((is_zone && range != zones) || (is_row && range != sensor->height) ||
            (is_column && range != sensor->width)) {
            return jk_fail(error,
                           "%s: its \"%s\" does not count the zones of the %dx%d sensor. Check "
                           "\"sensor\" in janken.json.",
                           gather->reading->name, name, sensor->width, sensor->height);
        }
        indexes[0] = is_row ? list : indexes[0];
        indexes[1] = is_column ? list : indexes[1];
        bool counts_zones = range == zones && jk_role_of(name) == JK_ROLE_NONE &&
                            list.items[1]->value != list.items[2]->value;
        zone = is_zone || (counts_zones && !zone.count) ? list : zone;
        /* A log that lacks some zones has lost them, so it gets no numbers to make frames by. */
        if (kind_of(list.items[0]) == 1 && list.count >= zones && list.items != zone.items &&
            !gather->runs->is_log &&
            ((jk_role_of(name) == JK_ROLE_NONE &&
              jk_name_mentions(jk_name_last_key(name), JK_ROLE_FRAME)) ||
             (jk_role_of(name) == JK_ROLE_TIME && !numbers->frame.count))) {
            numbers->frame = list;
        }
    }
    if (!indexes[0].count || !indexes[1].count) {
        indexes[0] = zone;
        indexes[1] = (jk_run_list){0};
    }
    return true;
}

static bool gather_single_zones(gatherer *gather, jk_error *error)
{
    const jk_sensor *sensor = gather->reading->sensor;
    jk_piece_numbers numbers = {0};
    bool ok = find_numbers(gather, &numbers, error);
    gather->reading->frames->has_numbers |= numbers.place[0].count > 0;
    FOR_EACH_LIST(list, gather)
    {
        const char *name = word_of(gather, list.items[0]->tag);
        jk_role role = jk_role_of(name);
        if (ok && kind_of(list.items[0]) == 1 && !jk_name_is_source(name) &&
            list.count >= jk_sensor_zones(sensor) && list.count > gather->misfit_values &&
            (role <= JK_ROLE_DISTANCE || role == JK_ROLE_NONE ||
             (role == JK_ROLE_ZONE && list.items[0]->index)) &&
            list.items != numbers.place[0].items && list.items != numbers.place[1].items &&
            (list.items != numbers.frame.items || !numbers.place[0].count)) {
            gather->reading->frames->has_numbers |= role == JK_ROLE_DISTANCE;
            numbers.are_in_tags = !numbers.place[0].count &&
                                  jk_pieces_number_themselves(list, jk_sensor_zones(sensor));
            jk_row_layout layout = {0, 1, jk_sensor_zones(sensor)};
            jk_run_list frames = jk_pieces_to_frames(list, layout.height, numbers, gather->reading);
            jk_drop_cut_frames(&frames, layout, gather->runs);
            ok = add_frames(gather, frames, layout, error);
        }
    }
    return ok;
}

static bool gather_sorted(gatherer *gather, jk_error *error)
{
    const jk_reading *reading = gather->reading;
    if (reading->sensor->width == 0) {
        guess_sensor(gather);
    }
    /* Rows beside a column that counts the zones are zones, even if they would make whole grids. */
    size_t numbered_zones =
        find_counter(gather, JK_ROLE_ZONE, jk_sensor_zones(reading->sensor)).count;
    gather->row_numbers = find_counter(gather, JK_ROLE_ROW, reading->sensor->height);
    gather->column_numbers = find_counter(gather, JK_ROLE_COLUMN, reading->sensor->width);
    bool ok = true;
    FOR_EACH_LIST(list, gather)
    {
        if (ok && kind_of(list.items[0]) == 0 && !lists_values(gather, list) &&
            list.count != numbered_zones) {
            ok = gather_rows(gather, list, error);
        }
    }
    ok = ok && (gather->runs->frame_values > 0 || gather_single_zones(gather, error));
    FOR_EACH_LIST(list, gather)
    {
        const jk_run *middle = list.items[list.count / 2];
        if (middle->count > 1 ? lists_values(gather, list) : !middle->is_used) {
            add_values(gather, list);
        }
    }
    reading->frames->has_numbers |= !ok || gather->runs->frame_values > 0 ||
                                    2 * gather->misfit_values > jk_sensor_zones(reading->sensor);
    if (!ok || gather->runs->frame_values > 0) {
        return ok &&
               (!gather->odd_marks || jk_fail_unmatched_marks(reading, gather->odd_marks, error)) &&
               jk_runs_count_lost(gather->runs, gather->misfit, reading, error);
    }
    return gather->misfit.count > 0
               ? jk_rows_fail(gather->misfit, gather->runs, reading, error)
               : jk_fail(error,
                         "%s: holds no whole frame of %dx%d distances. Save a frame in each row, "
                         "or grids one under another, as plain numbers.",
                         reading->name, reading->sensor->width, reading->sensor->height);
}

/* Short rows that are far more numerous than any others are zones, as in
 * "frame,zone,distance,status" without its header. Each of their numbers becomes a single value,
 * named by its place. */
static void split_short_rows(jk_runs *runs, const jk_sensor *sensor)
{
    size_t tally[LONGEST_ZONE_ROW + 1] = {0}, others = 0, usual = 0, count = runs->count;
    for (const jk_run *run = runs->items; run < runs->items + count; run++) {
        bool is_short =
            run->count <= LONGEST_ZONE_ROW && run->count < JK_MIN(sensor->width, sensor->height);
        others += is_short ? 0 : run->count;
        if (is_short && run->count > 1 && ++tally[run->count] > tally[usual]) {
            usual = run->count;
        }
    }
    for (size_t i = 0; i < count && tally[usual] >= JK_MAX(jk_sensor_zones(sensor), others); i++) {
        jk_run row = runs->items[i], single = {.count = 1, .lines = row.lines};
        for (size_t x = 0; row.count == usual && x < usual; x++) {
            single.tag = jk_runs_word(runs, jk_place_name(x, usual).text);
            single.value = isinf(runs->values[row.first + x]) ? NAN : runs->values[row.first + x];
            if (x == 0) {
                runs->items[i] = single;
            } else {
                jk_runs_add(runs, single);
            }
        }
    }
}

bool jk_runs_gather(jk_fields *fields, jk_runs *runs, const jk_reading *reading, jk_error *error)
{
    split_short_rows(runs, reading->sensor);
    jk_runs_settle_names(runs, reading);
    gatherer gather = {fields, runs, reading,
                       .sorted = {jk_alloc(runs->count, sizeof(jk_run *)), runs->count}};
    for (size_t i = 0; i < runs->count; i++) {
        gather.sorted.items[i] = &runs->items[i];
    }
    qsort(gather.sorted.items, runs->count, sizeof(jk_run *), compare_runs);
    bool ok = gather_sorted(&gather, error);
    free(gather.sorted.items);
    return ok;
}
