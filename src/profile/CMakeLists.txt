find_package(nlohmann_json REQUIRED)

gfjit_add_module(profile
  calibration.cpp estimate.cpp formula_timer.cpp map_trials.cpp measure.cpp prediction.cpp profile.cpp
  quiet_core.cpp ranker.cpp recipe.cpp statistics.cpp stopwatch.cpp thorough_profile.cpp
  variant_search.cpp workloads.cpp
  stored/descriptor.cpp stored/document.cpp stored/files.cpp stored/json.cpp stored/saved.cpp
  stored/saved_oef.cpp stored/saved_parts.cpp)
target_link_libraries(gfjit_profile PUBLIC gfjit_field gfjit_jit gfjit_search
  PRIVATE nlohmann_json::nlohmann_json)
