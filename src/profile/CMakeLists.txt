find_package(nlohmann_json REQUIRED)

gfjit_add_module(profile
  estimate.cpp files.cpp json.cpp lull.cpp map_trials.cpp measure.cpp meter.cpp prediction.cpp
  profile.cpp recipe.cpp saved.cpp saved_parts.cpp statistics.cpp stopwatch.cpp survey.cpp
  variant_search.cpp workloads.cpp descriptor.cpp document.cpp saved_oef.cpp)
target_link_libraries(gfjit_profile PUBLIC gfjit_field gfjit_jit gfjit_search
  PRIVATE nlohmann_json::nlohmann_json)
