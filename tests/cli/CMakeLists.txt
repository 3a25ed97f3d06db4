find_package(nlohmann_json REQUIRED)

gfjit_add_tests(cli
  SOURCES caps.cpp command.cpp eval_forms_test.cpp eval_test.cpp formula_test.cpp
    limits_test.cpp oef_test.cpp owner_test.cpp planner_test.cpp shamir_test.cpp shards_test.cpp
    sumcheck_test.cpp surroundings_test.cpp usage_test.cpp
  LIBRARIES gfjit::gfjit gfjit_cli gfjit_profile nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(cli_tests PRIVATE
  GFJIT_COMMAND="$<TARGET_FILE:gfjit_command>" GFJIT_VERSION="${PROJECT_VERSION}"
  GFJIT_SHAMIR="$<TARGET_FILE:shamir>" GFJIT_SHARDS="$<TARGET_FILE:shards>"
  GFJIT_SUMCHECK="$<TARGET_FILE:sumcheck>")
add_dependencies(cli_tests gfjit_command shamir shards sumcheck)

if(TARGET peers::isal)
  target_compile_definitions(cli_tests PRIVATE GFJIT_HAVE_ISAL)
  target_link_libraries(cli_tests PRIVATE peers::isal)
endif()

if(GFJIT_CURVES)
  target_sources(cli_tests PRIVATE curve_limits_test.cpp curve_test.cpp ecc_hash_test.cpp)
  target_compile_definitions(cli_tests PRIVATE GFJIT_ECC_HASH="$<TARGET_FILE:ecc_hash>"
    GFJIT_VERIFY="$<TARGET_FILE:verify>")
  add_dependencies(cli_tests ecc_hash verify)
endif()
