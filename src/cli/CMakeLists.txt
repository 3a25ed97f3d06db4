find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# What the command shares with the benchmarks, and what it does for each byte of a stream.
gfjit_add_module(cli hex.cpp line_reader.cpp output.cpp plot.cpp plot_axis.cpp)
target_link_libraries(gfjit_cli PUBLIC CLI11::CLI11 spdlog::spdlog PRIVATE gfjit_profile)

add_executable(gfjit_command main.cpp chain.cpp decimal.cpp elements.cpp eval.cpp export.cpp
  field_request.cpp files.cpp formula.cpp oef.cpp operations.cpp pareto.cpp plan.cpp profile.cpp search.cpp
  secrets.cpp status_line.cpp)
if(GFJIT_CURVES)
  target_sources(gfjit_command PRIVATE curve.cpp)
  target_compile_definitions(gfjit_command PRIVATE GFJIT_HAVE_CURVES)
endif()
gfjit_configure_target(gfjit_command)
gfjit_optimise_lightly(gfjit_command)
target_link_libraries(gfjit_command PRIVATE
  gfjit::gfjit gfjit_cli gfjit_field gfjit_profile gfjit_search nlohmann_json::nlohmann_json
  Threads::Threads)
set_target_properties(gfjit_command PROPERTIES
  OUTPUT_NAME gfjit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
