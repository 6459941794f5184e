#include "project/contract.h"

#include <math.h>

#include "learn/eval/tally.h"

static json_t *tensor_json(jk_buffer buffer)
{
    json_t *shape = json_array();
    for (uint32_t axis = 0; axis < buffer.rank; axis++) {
        json_array_append_new(shape, json_integer(buffer.shape[axis]));
    }
    return json_pack("{so so ss sf si}", "name", jk_json_string(buffer.name), "shape", shape,
                     "dtype", buffer.type == JK_ELEMENT_UINT8 ? "uint8" : "int8", "scale",
                     (double)buffer.scale, "zero_point", buffer.zero_point);
}

/* The most that one of the frames which int8 lost counts in the balanced accuracy. */
static double weight_of_a_lost_frame(const jk_tally *int8, const jk_tally *as_float)
{
    double recall_lost = 0;
    for (size_t label = 0; label < JK_COUNT(int8->frames); label++) {
        if (int8->right[label] < as_float->right[label]) {
            recall_lost = JK_MAX(recall_lost, 1 / (double)int8->frames[label]);
        }
    }
    return as_float->total > 0 ? recall_lost / (double)jk_tally_classes(int8) : NAN;
}

/* Those of the figures that only the gates print. */
static json_t *gate_intervals_json(const jk_evaluation *int8, const jk_tally *tally)
{
    jk_class_set simulated = 0;
    for (int label = 0; label < (int)int8->dataset->classes.count; label++) {
        simulated |= tally->is_simulated[label] ? jk_class_set_of(label) : 0;
    }
    return json_pack(
        "{so so so}", "recorded", jk_interval_json(jk_mean_recall_interval(int8, ~simulated)),
        "simulated", jk_interval_json(jk_mean_recall_interval(int8, simulated)), "rejected",
        jk_interval_json(jk_share_interval(int8->other_postures_rejected, int8->other_postures)));
}

void jk_contract_add_scores(json_t *contract, const jk_evaluation *int8,
                            const jk_evaluation *as_float, json_t *quantization)
{
    const jk_string_list *classes = &int8->dataset->classes;
    const jk_tally tally = jk_tally_of(int8), float_tally = jk_tally_of(as_float);
    double balanced = jk_tally_balanced_accuracy(&tally);
    double float_balanced = jk_tally_balanced_accuracy(&float_tally);
    jk_json_set_text(contract, "test_part", int8->part);
    jk_json_set_bool(contract, "test_on_strangers",
                     int8->independence == JK_INDEPENDENCE_NEW_PEOPLE);
    jk_json_set_int(contract, "test_frames", (int64_t)tally.total);
    jk_json_set_real(contract, "test_accuracy", jk_tally_accuracy(&tally));
    jk_json_set_real(contract, "test_macro_accuracy", balanced);
    json_object_set_new(contract, "test_interval", jk_interval_json(jk_balanced_interval(int8)));
    json_object_set_new(contract, "test_per_class_accuracy", jk_tally_recalls(&tally, classes));
    json_object_set_new(contract, "test_per_class_interval", jk_recall_intervals_json(int8));
    json_object_set_new(contract, "test_simulated_classes",
                        jk_tally_simulated_classes(&tally, classes));
    jk_json_set_real(contract, "test_other_postures_rejected", jk_evaluation_rejection(int8));
    json_object_set_new(contract, "test_gate_intervals", gate_intervals_json(int8, &tally));
    jk_json_set_real(contract, "float_test_macro_accuracy", float_balanced);
    json_object_set_new(contract, "float_test_interval",
                        jk_interval_json(jk_balanced_interval(as_float)));
    jk_json_set_real(contract, "quantization_accuracy_drop", float_balanced - balanced);
    jk_json_set_real(contract, "quantization_drop_of_one_frame",
                     weight_of_a_lost_frame(&tally, &float_tally));
    json_object_set(contract, "quantization", quantization ? quantization : json_null());
}

json_t *jk_contract_make(const jk_model_file *file, const jk_recipe *recipe)
{
    json_t *contract = json_object();
    jk_string_list postures = jk_model_file_postures(file);
    json_object_set_new(contract, "classes", jk_json_string_list(&postures));
    jk_string_list_free(&postures);
    json_object_set_new(contract, "input", tensor_json(jk_model_input(&file->model, 0)));
    json_object_set_new(contract, "output", tensor_json(jk_model_output(&file->model, 0)));
    json_object_set_new(contract, "preprocessing", jk_recipe_contract_json(recipe));
    jk_json_set_real(contract, "none_threshold", file->task.decision.threshold / 256.0);
    if (recipe->motions->count > 0) {
        const jk_model network = jk_model_file_motion_network(file);
        json_object_set_new(contract, "motions", jk_json_string_list(recipe->motions));
        json_object_set_new(contract, "motion_input", tensor_json(jk_model_input(&network, 0)));
        json_object_set_new(contract, "motion_output", tensor_json(jk_model_output(&network, 0)));
    }
    return contract;
}
