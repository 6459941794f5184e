/* Puts rows and single zones that have numbers of their own in their places in frames. */
#include <string.h>

#include "data/import/text/runs.h"

#define SPARSEST_TABLE 8 /* zones for each one that a table lists */

typedef struct {
    jk_run *run;
    size_t place; /* in its frame; SIZE_MAX if it has none */
    double frame; /* the same for the pieces of one frame; NAN if it has none */
} piece;

/* The value of `list` on the run's line, or NAN. `at` moves on through the list. */
static double value_beside(const jk_run *run, jk_run_list list, size_t *at)
{
    while (*at < list.count && list.items[*at]->lines.first < run->lines.first) {
        ++*at;
    }
    bool has_value = *at < list.count && list.items[*at]->lines.first == run->lines.first;
    return has_value ? list.items[(*at)++]->value : NAN;
}

bool jk_pieces_number_themselves(jk_run_list runs, size_t count)
{
    size_t lowest = SIZE_MAX, highest = 0, changes = 0;
    for (size_t i = 0; i < runs.count; i++) {
        lowest = JK_MIN(lowest, runs.items[i]->index);
        highest = JK_MAX(highest, runs.items[i]->index);
        changes += i > 0 && runs.items[i]->index != runs.items[i - 1]->index;
    }
    return (lowest == 1 || lowest == 2) && highest - lowest + 1 == count &&
           2 * changes > runs.count;
}

static piece *number_pieces(jk_run_list runs, jk_piece_numbers numbers, size_t width)
{
    piece *pieces = jk_alloc(runs.count, sizeof *pieces);
    for (size_t i = 0, at = 0; i < runs.count; i++) {
        pieces[i] = (piece){runs.items[i], 0, value_beside(runs.items[i], numbers.frame, &at)};
    }
    uint32_t lowest_index = UINT32_MAX;
    for (size_t i = 0; numbers.are_in_tags && i < runs.count; i++) {
        lowest_index = JK_MIN(lowest_index, runs.items[i]->index);
    }
    for (size_t i = 0; numbers.are_in_tags && i < runs.count; i++) {
        pieces[i].place = runs.items[i]->index - lowest_index;
    }
    for (const jk_run_list *list = numbers.place; list < numbers.place + 2 && list->count; list++) {
        double lowest = INFINITY;
        for (size_t i = 0; i < list->count; i++) {
            lowest = fmin(lowest, list->items[i]->value);
        }
        for (size_t i = 0, at = 0; i < runs.count; i++) {
            double index = value_beside(runs.items[i], *list, &at) - lowest;
            bool has_place = !isnan(index) && pieces[i].place != SIZE_MAX;
            pieces[i].place = has_place ? pieces[i].place * width + (size_t)index : SIZE_MAX;
        }
    }
    return pieces;
}

static int compare_pieces(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame ? 1 : -1)
                                : (a->run > b->run) - (a->run < b->run);
}

/* A melted table lists one zone of every frame, and then the next zone. If it leaves none out, the
 * order within a zone says more than the frames' numbers, which may start again. */
static void sort_melted(piece *pieces, size_t total, size_t count)
{
    size_t repeats = 0, frames = 1;
    for (size_t i = 1; i < total; i++) {
        repeats += pieces[i].place == pieces[i - 1].place && pieces[i].place < count;
        frames += frames == i && pieces[i].place == pieces->place;
    }
    if (3 * repeats > total && total % count == 0 && (total - repeats) * frames == total) {
        for (size_t i = 0; i < total; i++) {
            pieces[i].frame = (double)(i % frames);
        }
        qsort(pieces, total, sizeof *pieces, compare_pieces);
    }
}

/* The place of the piece that every frame starts with: the one that always comes after the widest
 * gap, in frames' numbers, or else in lines, or else in places. */
static size_t find_start(const piece *pieces, size_t total, size_t count)
{
    uint64_t *gaps = jk_alloc(count, sizeof *gaps);
    memset(gaps, 0xFF, count * sizeof *gaps);
    /* A text of whole frames starts with that piece, unless it counts on from the middle of one. */
    bool is_whole =
        total % count == 0 && (pieces->place == 0 || (pieces[1].place != pieces->place + 1 &&
                                                      pieces[1].place + 1 != pieces->place));
    for (const piece *at = pieces + 1; at < pieces + total; at++) {
        if (at->place < count && at[-1].place < count) {
            uint64_t frames = islessgreater(at->frame, at[-1].frame) != 0;
            uint64_t lines = (uint32_t)(at->run->lines.first - at[-1].run->lines.last);
            size_t places = is_whole
                                ? at->place == pieces->place
                                : JK_MAX(at->place, at[-1].place) - JK_MIN(at->place, at[-1].place);
            gaps[at->place] = JK_MIN(gaps[at->place], frames << 63 | lines << 31 | places);
        }
    }
    size_t start = 0;
    for (size_t place = 1; place < count; place++) {
        start = gaps[place] > gaps[start] ? place : start;
    }
    free(gaps);
    return start;
}

/* Keeps the frames that have every piece, and start with the one whose place is `start`. */
static jk_run_list take_whole(const piece *pieces, size_t total, size_t count, size_t start)
{
    jk_run_list frames = {jk_alloc(total + count, sizeof(jk_run *)), 0};
    for (size_t i = 0, filled = 0; i < total; i++) {
        jk_run **frame = frames.items + frames.count;
        size_t place = pieces[i].place;
        if (place == start || (place < count && frame[place])) {
            memset(frame, 0, filled ? count * sizeof(jk_run *) : 0);
            filled = 0;
        }
        if (place < count && (filled > 0 || place == start)) {
            frame[place] = pieces[i].run;
            filled = (filled + 1) % count;
            frames.count += filled == 0 ? count : 0;
        }
    }
    return frames;
}

/* Makes a frame of the pieces with each number; none if the numbers cannot be frames'. */
static jk_run_list take_sparse(const piece *pieces, size_t total, size_t count)
{
    size_t frames = 1;
    for (size_t i = 1; i < total; i++) {
        frames += pieces[i].frame != pieces[i - 1].frame;
    }
    bool ok = frames * count <= SPARSEST_TABLE * total;
    jk_run **slots = jk_alloc(ok ? frames * count : 0, sizeof(jk_run *)), **frame = slots;
    for (size_t i = 0; ok && i < total; i++) {
        frame += i > 0 && pieces[i].frame != pieces[i - 1].frame ? count : 0;
        ok = pieces[i].place < count && !frame[pieces[i].place];
        frame[ok ? pieces[i].place : 0] = pieces[i].run;
    }
    return (jk_run_list){slots, ok ? frames * count : 0};
}

/* Rows in any order belong to the frames that their numbers say. Numbers that start again tell only
 * adjacent rows apart. */
static jk_run_list take_numbered(piece *pieces, size_t total, size_t count)
{
    size_t restarts = 0;
    for (size_t i = 0; i < total; i++) {
        if (isnan(pieces[i].frame)) {
            return (jk_run_list){0};
        }
        restarts += i > 0 && pieces[i].frame < pieces[i - 1].frame;
    }
    jk_run_list in_order = take_sparse(pieces, total, count);
    qsort(pieces, restarts > 0 ? total : 0, sizeof *pieces, compare_pieces);
    jk_run_list sorted = restarts > 0 ? take_sparse(pieces, total, count) : (jk_run_list){0};
    free(sorted.count > 0 ? in_order.items : sorted.items);
    return sorted.count > 0 ? sorted : in_order;
}

jk_run_list jk_pieces_to_frames(jk_run_list runs, size_t count, jk_piece_numbers numbers,
                                const jk_reading *reading)
{
    piece *pieces = number_pieces(runs, numbers, reading->sensor->width);
    size_t blocks, total = runs.count;
    if ((numbers.place[0].count == 0 && !numbers.are_in_tags) ||
        pieces[total / 2].place == SIZE_MAX) {
        free(pieces);
        jk_run_list whole = jk_rows_count_off(runs, count, &blocks);
        reading->frames->summary.grids_touch |= blocks < whole.count / count;
        return whole;
    }
    sort_melted(pieces, total, count);
    jk_run_list frames = take_whole(pieces, total, count, find_start(pieces, total, count));
    /* If few frames are whole, the table is in another order, or leaves out zones. */
    jk_run_list sparse = take_numbered(pieces, total, count);
    bool is_sparse = frames.count == 0 || sparse.count > 2 * frames.count + count;
    free(is_sparse ? frames.items : sparse.items);
    frames = is_sparse ? sparse : frames;
    free(pieces);
    return frames;
}

static int compare_zone_numbers(const void *a, const void *b)
{
    return isgreater(*(const float *)a, *(const float *)b) -
           isless(*(const float *)a, *(const float *)b);
}

void jk_pieces_sort_zones(jk_array *frames, size_t zones)
{
    size_t length = frames->shape[1] * frames->shape[2], each = length % zones ? 0 : length / zones;
    for (size_t i = 0; each > 1 && i < frames->shape[0]; i++) {
        float *frame = (float *)frames->data + i * length;
        float *sorted = jk_copy(frame, length * sizeof *frame);
        qsort(sorted, zones, each * sizeof *frame, compare_zone_numbers);
        size_t counted = 0;
        while (counted < zones && sorted[counted * each] == (float)(counted + (sorted[0] == 1))) {
            counted++;
        }
        memcpy(frame, sorted, counted == zones ? length * sizeof *frame : 0);
        free(sorted);
    }
}
