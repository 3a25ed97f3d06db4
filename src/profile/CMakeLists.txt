find_package(nlohmann_json REQUIRED)

gfjit_add_module(profile
  estimate.cpp stored/files.cpp stored/json.cpp quiet_core.cpp map_trials.cpp measure.cpp formula_timer.cpp prediction.cpp
  profile.cpp recipe.cpp stored/saved.cpp stored/saved_parts.cpp statistics.cpp stopwatch.cpp thorough_profile.cpp
  variant_search.cpp workloads.cpp stored/descriptor.cpp stored/document.cpp stored/saved_oef.cpp)
target_link_libraries(gfjit_profile PUBLIC gfjit_field gfjit_jit gfjit_search
  PRIVATE nlohmann_json::nlohmann_json)
