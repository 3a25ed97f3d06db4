find_package(spdlog REQUIRED)

gfjit_add_module(runtime
  request/log.cpp request/options.cpp request/profile_loading.cpp
  request/request.cpp
  report/report.cpp
  calls/batch_inversion.cpp calls/batch_sweeps.cpp calls/blinding.cpp
  calls/element_calls.cpp calls/random.cpp calls/square_root.cpp
  arrays/array_calls.cpp arrays/compiled_formula.cpp arrays/formula_check.cpp
  arrays/formula_runner.cpp arrays/matrices.cpp arrays/row_calls.cpp arrays/schedule.cpp
  arrays/segment_formula.cpp arrays/simplifier.cpp
  init/compiled_field.cpp
  binary/binary_check.cpp binary/binary_kernels.cpp binary/binary_planner.cpp
  binary/binary_report.cpp binary/candidates.cpp binary/default_recipes.cpp binary/frontier.cpp
  binary/inversion_tuning.cpp binary/linear_choice.cpp binary/measurements.cpp binary/mirror.cpp
  binary/norm_recipe.cpp binary/operation_formulas.cpp binary/operations_tuning.cpp binary/plan.cpp
  binary/plan_builder.cpp binary/race.cpp binary/tower.cpp
  oef/lane_trials.cpp oef/oef_check.cpp oef/oef_formulas.cpp oef/oef_planner.cpp
  oef/oef_report.cpp oef/oef_tuning.cpp
  extend/field_extras.cpp extend/formula_report.cpp extend/multi_squarings.cpp
  extend/planners.cpp extend/staged_kernel.cpp extend/user_formula.cpp extend/user_map.cpp)
target_link_libraries(gfjit_runtime PUBLIC gfjit_profile PRIVATE spdlog::spdlog)

set(GFJIT_API_SOURCES
  api/arrays.cpp api/c_boundary.cpp api/elements.cpp api/fields.cpp api/formulas.cpp
  api/frontiers.cpp api/last_error.cpp api/maps.cpp api/oef_search.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/Library.cmake)
