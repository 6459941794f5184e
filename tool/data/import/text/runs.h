/* Text as runs of numbers, each with the words that name it. Tables, logs and JSON all come down to
 * this, and gather.c joins the runs into frames. Private to the module. */
#ifndef JK_DATA_IMPORT_TEXT_RUNS_H
#define JK_DATA_IMPORT_TEXT_RUNS_H

#include <math.h>

#include "data/import/fields.h"
#include "data/import/text/cells.h"

#define JK_TEXT_MAX_CELLS (JK_ARRAY_MAX_BYTES / sizeof(float))
#define JK_TEXT_MAX_RUNS (8 * JK_MIB)
#define JK_TEXT_MAX_WORDS (2 * JK_MIB)

/* Among a run's values. NaN is a cell that says outright that it has no number. */
#define JK_CELL_EMPTY (-INFINITY)
#define JK_CELL_MISTYPED INFINITY

typedef struct {
    uint32_t tag;   /* in `words`: its column's name, its key, or the words before it on its line */
    uint32_t title; /* the last line of words above it */
    uint32_t word;  /* if `count` is 0, the text that it is; else its first mistyped cell, if any */
    uint32_t count; /* of numbers: 0, 1, or at least JK_SENSOR_MIN_SIDE */
    uint32_t column; /* of its first number, from 1 */
    jk_line_span lines;
    float mm_per_unit;
    uint32_t index;        /* jk_name_index() of its tag, before that lost its digits */
    bool ends_array;       /* it is the last row within an outer pair of brackets */
    bool is_short;         /* it stands for a table's row that lacks cells */
    bool is_json, is_used; /* the last is set once it is part of a frame */
    union {
        double value; /* if it has one */
        size_t first; /* else, where they start in `values` */
    };
} jk_run;

typedef struct {
    jk_run *items;
    size_t count, capacity;
    float *values;
    size_t value_count, value_capacity;
    jk_string_list words; /* the first is "" */
    json_t *word_places;
    jk_captions captions;
    const jk_vocabulary *vocabulary;
    size_t zones;        /* of the sensor; 0 if it is not known */
    bool is_log;         /* it has words, brackets or times outside a table, as a serial log does */
    size_t filled_lines; /* 0 for a JSON document */
    int json_fault;      /* the line at which it failed to be a JSON document, or 0 */
    uint32_t open_line;  /* the last, if it stops in a number or just before one; else 0 */
    size_t frame_values; /* that jk_runs_gather() put into frames */
    bool is_full;        /* a limit was passed, and something was dropped */
} jk_runs;

static inline double jk_run_value(const jk_run *run, const jk_runs *runs, size_t index)
{
    return run->count > 1 ? runs->values[run->first + index] : run->value;
}

uint32_t jk_runs_word(jk_runs *runs, const char *text);

/* "2/3", the name of the second of three numbers that have no other. The first two of
 * "[3][4] = 618" are called "[1]" and "[2]" instead. */
jk_short_text jk_place_name(size_t index, size_t count);

void jk_runs_push(jk_runs *runs, double value);

/* A run of several numbers needs its `first`. */
void jk_runs_add(jk_runs *runs, jk_run run);

/* Adds the runs of a cell or string that holds whole lines, as a board printed them. They get the
 * tag and the lines of `run`. */
void jk_runs_add_printed(jk_runs *runs, const char *text, jk_run run);

void jk_runs_add_text(jk_runs *runs, const char *tag, const char *text, jk_line_span lines);

/* Adds the numbers and texts of a JSON value. On a `line` of 0 it is a whole document. */
void jk_runs_add_json(jk_runs *runs, const json_t *value, uint32_t line);

/* Takes the JSON values that follow each other from `start` on, if no digit comes after the last.
 * On a `line` of 0, they must be the whole text. */
bool jk_runs_take_json(jk_runs *runs, const char *start, const char *end, uint32_t line);

/* Takes JSON that starts on this line. An indented object goes on to the next line that starts with
 * a brace, and `lines` then moves there. */
bool jk_runs_take_json_lines(jk_runs *runs, jk_lines *lines);

void jk_runs_free(jk_runs *runs);

/* What the header of a table says of its columns. {0} is no header. */
typedef struct {
    struct jk_column *columns; /* those of one name are adjacent, in the order of their zones */
    size_t count, needed;      /* all of them; up to the last one that a row must have */
    size_t rows, numbered_rows;
    char separator;
    bool has_series;
} jk_header;

/* If the cells are a header, replaces `header` with it. */
bool jk_header_read(jk_header *header, jk_runs *runs, const jk_cells *cells,
                    const jk_reading *reading);

/* If the cells are a row under the header, adds their runs. A row of totals gets none. */
bool jk_header_read_row(jk_header *header, jk_runs *runs, const jk_cells *cells, jk_line_span lines,
                        jk_number_style *style);

/* The state of a log between its lines. {0} is the start. */
typedef struct {
    jk_run run;                         /* the one that is being read */
    jk_bytes marks;                     /* for each of its numbers, the punctuation before it */
    jk_bytes words;                     /* since the last number */
    jk_bytes phrase;                    /* all the words of this line */
    double opening[JK_SENSOR_MIN_SIDE]; /* the run's first numbers, at full precision */
    size_t flags, numbers;              /* among the run's cells: True or False; not empty */
    size_t bracketed;                   /* its numbers since the last opening bracket */
    size_t depth;                       /* of brackets */
    uint32_t tag, index, title, column;
    jk_line_span lines;
    char mark;
    uint8_t number;         /* as in jk_line_span, for the next line */
    bool mentions_person;   /* the last line did */
    bool title_is_fresh;    /* it names a field, and no row has come since */
    bool has_adjacent_rows; /* the last two lines were both rows */
} jk_log;

/* Adds the runs of a line that is no table's row. One within open brackets waits for more. */
void jk_log_read_line(jk_log *log, jk_runs *runs, const jk_cells *cells, jk_line_span lines,
                      jk_number_style *style);

/* Ends such a run. Call it before anything else adds to `runs`. */
void jk_log_close_arrays(jk_log *log, jk_runs *runs);
void jk_log_close_and_free(jk_log *log, jk_runs *runs);

/* Leaves each row with the name of its field as its tag, and with any class as its `lines.label`.
 */
void jk_runs_settle_names(jk_runs *runs, const jk_reading *reading);

/* Joins the runs into fields: those that can be frames with a frame an entry, and all other values
 * with a value an entry. Rows that make no whole frame are counted and left out. */
bool jk_runs_gather(jk_fields *fields, jk_runs *runs, const jk_reading *reading, jk_error *error);

/* Runs of one name, in the order of the file. */
typedef struct {
    jk_run **items;
    size_t count;
} jk_run_list;

/* Which numbers of a run belong to a frame, and how many runs make one. */
typedef struct {
    size_t skip, width, height;
} jk_row_layout;

/* Sets `frames` to the runs that make whole frames, `layout.height` for each. Rows that
 * `are_numbered` are all kept, for jk_pieces_to_frames(). Fails, with nothing to free, at a
 * mistyped number. */
bool jk_rows_to_frames(jk_run_list *frames, jk_row_layout *layout, jk_run_list rows,
                       bool are_numbered, jk_runs *runs, const jk_reading *reading,
                       jk_error *error);

/* Fails if `frames`, of a row each, seem to stand one column off their header. `before` is the
 * column of times or frames' numbers on their left, or empty. */
bool jk_rows_check_alignment(jk_run_list frames, jk_row_layout layout, jk_run_list before,
                             const jk_runs *runs, const jk_reading *reading, jk_error *error);

/* Any unusual gap ends a block of rows, and a block is kept if it is a whole number of frames. */
jk_run_list jk_rows_count_off(jk_run_list rows, size_t height, size_t *block_count);

/* Single values that stand on the lines of a frame's pieces. A list that is missing is empty. */
typedef struct {
    jk_run_list place[2]; /* a piece's number; or a zone's row and column */
    jk_run_list frame;    /* its frame's number or time */
    bool are_in_tags;     /* without a `place`, each piece's `index` is its number */
} jk_piece_numbers;

/* Whether the runs' tags number `count` different pieces, as "R0" to "R7" do. */
bool jk_pieces_number_themselves(jk_run_list runs, size_t count);

/* Makes frames of `count` pieces, which are rows or single zones, and puts each piece in its place.
 * Pieces without numbers come in order. A table may leave out zones, whose runs are then NULL. */
jk_run_list jk_pieces_to_frames(jk_run_list runs, size_t count, jk_piece_numbers numbers,
                                const jk_reading *reading);

/* In each frame whose zones start with their own numbers, as in "[63] 618", puts them in order. */
void jk_pieces_sort_zones(jk_array *frames, size_t zones);

/* Drops the frames that have every number, but only a part of the first or the last. */
void jk_drop_cut_frames(jk_run_list *frames, jk_row_layout layout, const jk_runs *runs);

/* Warns of the lines that are damaged, or fails if they are too many or unexpected. `misfit` is the
 * largest list of rows that made no frame. */
bool jk_runs_count_lost(const jk_runs *runs, jk_run_list misfit, const jk_reading *reading,
                        jk_error *error);

/* Says why `rows` made no frame. */
bool jk_rows_fail(jk_run_list rows, const jk_runs *runs, const jk_reading *reading,
                  jk_error *error);

/* The number of the row's cells up to the last that is not empty. */
size_t jk_row_filled_count(const jk_run *row, const jk_runs *runs);

/* The commonest length among the rows that hold a number. */
size_t jk_rows_usual_count(jk_run_list rows, const jk_runs *runs);

#endif
