/* Accounts for the numbers of a text that became no part of a frame. */
#include "data/import/roles.h"
#include "data/import/text/runs.h"

typedef struct {
    uint32_t runs;
    bool made_frames;
} name_use;

/* Whether an unused run is part of a frame: it has the name of some that made one, or is most of
 * a frame under a name that no other run has, as after a mistyped cell. */
static bool is_damaged(const jk_runs *runs, size_t zones, jk_run *run, name_use use)
{
    return run->is_short ||
           (!run->is_used && run->count > 0 &&
            (use.made_frames || (use.runs == 1 && 2 * run->count > zones)) &&
            (run->count == 1 || jk_rows_usual_count((jk_run_list){&run, 1}, runs) > 0));
}

bool jk_runs_count_lost(const jk_runs *runs, jk_run_list misfit, const jk_reading *reading,
                        jk_error *error)
{
    size_t zones = jk_sensor_zones(reading->sensor);
    name_use *uses = jk_alloc(2 * runs->words.count, sizeof *uses); /* of singles, and of rows */
    uint32_t tag = misfit.count > 0 ? misfit.items[0]->tag : 0;
    bool is_other = tag && jk_role_of(runs->words.items[tag]) != JK_ROLE_DISTANCE;
    size_t used_lines = 0, lost_lines = 0,
           lost_values = is_other ? 0 : jk_rows_usual_count(misfit, runs) * misfit.count;
    uint32_t last_used = 0, first_lost = 0, last_lost = 0, lost_within = 0; /* lines */
    for (const jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        uses[2 * run->tag + (run->count > 1)].runs++;
        uses[2 * run->tag + (run->count > 1)].made_frames |= run->is_used;
        reading->frames->starts_torn |= !last_used && !run->is_used && run->count > 1;
        if (run->is_used && run->lines.last > last_used) {
            used_lines += run->lines.last - JK_MAX(last_used, run->lines.first - 1);
            last_used = run->lines.last;
        }
    }
    bool has_started = false;
    for (jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        has_started |= run->is_used;
        if (is_damaged(runs, zones, run, uses[2 * run->tag + (run->count > 1)])) {
            lost_values += run->is_short ? runs->zones : run->count;
            lost_lines += run->lines.first != last_lost;
            last_lost = run->lines.first;
            first_lost = first_lost ? first_lost : last_lost;
            lost_within =
                !lost_within && has_started && last_lost < last_used ? last_lost : lost_within;
        }
    }
    free(uses);
    reading->frames->summary.lines_passed_over =
        runs->filled_lines - JK_MIN(used_lines, runs->filled_lines);
    if (lost_lines > 0) {
        reading->frames->warning =
            jk_text_format("%s:%u: is cut short or no part of a whole frame. Left out %s like it.",
                           reading->name, first_lost, jk_counted(lost_lines, "line").text);
    }
    if (lost_values > JK_MAX(runs->frame_values, 2 * zones) && !reading->options->skip_bad) {
        return jk_fail(
            error,
            "%s:%u: is no part of a whole frame, and nor are most of the file's numbers. "
            "Check \"sensor\" in janken.json, or take the rest with --skip-bad.",
            reading->name, first_lost || !misfit.count ? first_lost : misfit.items[0]->lines.first);
    }
    /* A serial line loses bytes. Elsewhere, a short row is a mistake that the user should see. */
    return !lost_within || runs->is_log || reading->options->skip_bad ||
           jk_fail(
               error,
               "%s:%u: is no part of a whole frame. Correct it, or leave it out with --skip-bad.",
               reading->name, lost_within);
}
