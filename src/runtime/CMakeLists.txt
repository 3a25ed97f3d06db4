find_package(spdlog REQUIRED)

gfjit_add_module(runtime
  calls/array_calls.cpp calls/array_sweeps.cpp calls/batch_inversion.cpp calls/blinding.cpp init/compiled_field.cpp report/dump.cpp
  dump_operations.cpp binary/measurements.cpp calls/element_calls.cpp binary/linear_choice.cpp request/log.cpp binary/mirror.cpp
  binary/norm_recipe.cpp binary/operation_formulas.cpp binary/binary_kernels.cpp binary/operations_tuning.cpp binary/plan.cpp
  binary/plan_builder.cpp binary/candidates.cpp binary/race.cpp request/request.cpp binary/binary_check.cpp request/options.cpp binary/frontier.cpp
  extend/field_extras.cpp extend/multi_squarings.cpp backend.cpp extend/staged_kernel.cpp calls/random.cpp request/profile_loading.cpp binary/inversion_tuning.cpp
  request/portable_fallback.cpp extend/user_map.cpp binary/default_recipes.cpp
  oef/compiled_oef.cpp oef/oef_check.cpp oef/oef_code.cpp oef/oef_dump.cpp
  oef/oef_formulas.cpp oef/oef_request.cpp oef/oef_tuning.cpp)
target_link_libraries(gfjit_runtime PUBLIC gfjit_profile PRIVATE spdlog::spdlog)

set(GFJIT_API_SOURCES
  api/fields.cpp api/arrays.cpp api/elements.cpp api/frontiers.cpp api/maps.cpp api/oef_search.cpp
  api/c_boundary.cpp api/last_error.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/Library.cmake)
