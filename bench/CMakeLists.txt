find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Otherwise a program gets its own copy of the C++ runtime's variables. A baseline is loaded with
# RTLD_DEEPBIND, so it would see the originals, which are never set.
add_compile_options(-fPIC)

add_library(bench_common STATIC build.cpp harness.cpp plugin.cpp report.cpp welch.cpp)
gfjit_configure_target(bench_common)
target_include_directories(bench_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bench_common PUBLIC gfjit::gfjit gfjit_field PRIVATE ${CMAKE_DL_LIBS})

# The contenders' loops get the full optimisation, and the programs around them less.
add_library(bench_gfjit STATIC inverter_gfjit.cpp operations.cpp)
gfjit_configure_target(bench_gfjit)
target_link_libraries(bench_gfjit PUBLIC
  bench_common gfjit::gfjit nlohmann_json::nlohmann_json)
set_source_files_properties(
  arithmetic.cpp formulas.cpp inversion.cpp leakage.cpp paper.cpp paper_experiment.cpp planner.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

add_executable(leakage leakage.cpp)
gfjit_configure_target(leakage)
target_link_libraries(leakage PRIVATE bench_common gfjit::gfjit gfjit_cli)

add_executable(inversion inversion.cpp inverter_plugin.cpp)
gfjit_configure_target(inversion)
target_link_libraries(inversion PRIVATE bench_gfjit gfjit_cli)

add_executable(arithmetic arithmetic.cpp)
gfjit_configure_target(arithmetic)
target_link_libraries(arithmetic PRIVATE bench_gfjit gfjit_cli)

add_executable(formulas formulas.cpp formulas_arrays.cpp formulas_compile.cpp formulas_contest.cpp
  formulas_erasure.cpp formulas_fused.cpp formulas_primes.cpp ghash_by_hand.cpp)
gfjit_configure_target(formulas)
target_link_libraries(formulas PRIVATE bench_gfjit gfjit_cli ${CMAKE_DL_LIBS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # GCC's generic order of instructions makes these loops a seventh slower, on AMD's cores too.
  set_source_files_properties(ghash_by_hand.cpp PROPERTIES COMPILE_OPTIONS -mtune=icelake-server)
endif()

add_executable(planner planner.cpp child.cpp)
gfjit_configure_target(planner)
target_link_libraries(planner PRIVATE bench_gfjit gfjit_cli gfjit_profile)

# It limits the planner to what the paper has, so it works from the inside.
add_executable(paper paper.cpp paper_experiment.cpp)
gfjit_configure_target(paper)
target_link_libraries(paper PRIVATE bench_common gfjit_cli gfjit_runtime)

if(TARGET ecc_hash)
  add_executable(multiset multiset.cpp multiset_file.cpp)
  gfjit_configure_target(multiset)
  gfjit_optimise_lightly(multiset)
  target_compile_definitions(multiset PRIVATE GFJIT_ECC_HASH="$<TARGET_FILE:ecc_hash>")
  add_dependencies(multiset ecc_hash)
  target_link_libraries(multiset PRIVATE bench_common gfjit::gfjit gfjit_cli)
  if(TARGET peers::sodium)
    target_compile_definitions(multiset PRIVATE GFJIT_HAVE_SODIUM)
    target_link_libraries(multiset PRIVATE peers::sodium)
  endif()
  set(name "bench: the multiset's contenders agree, and every table is made")
  add_test(NAME "${name}" COMMAND multiset --case K-163 --seconds 0 --effort estimate --lines 100
    --repeats 1 --others)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "In batches.*One at a time.*two threads.*sha256sum.*Ristretto"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")
endif()

if(GFJIT_CURVES AND TARGET peers::openssl)
  # For the paper's tables it forces methods and times single formulas, so it works from the inside.
  add_executable(curves curves.cpp curves_openssl.cpp curves_paper.cpp curves_stream.cpp)
  gfjit_configure_target(curves)
  gfjit_optimise_lightly(curves)
  target_compile_definitions(curves PRIVATE GFJIT_COMMAND="$<TARGET_FILE:gfjit_command>")
  add_dependencies(curves gfjit_command)
  target_link_libraries(curves PRIVATE bench_common gfjit::gfjit gfjit_cli gfjit_curve peers::openssl)
  set(name "bench: the curves agree with OpenSSL's, and every table is made")
  add_test(NAME "${name}" COMMAND curves --curve K-163 --seconds 0 --effort estimate --lines 8 --paper)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "signing.*stream.*Table 2.*Table 3.*Table 4.*w = 8, 5"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")
endif()

add_executable(exports exports.cpp)
gfjit_configure_target(exports)
target_link_libraries(exports PRIVATE bench_gfjit gfjit_cli ${CMAKE_DL_LIBS})
if(TARGET peers::ntl)
  target_sources(exports PRIVATE inverter_ntl.cpp)
  target_compile_definitions(exports PRIVATE GFJIT_HAVE_NTL)
  target_link_libraries(exports PRIVATE peers::ntl)
endif()

set(linked_peers "")
foreach(peer ntl openssl)
  if(TARGET peers::${peer})
    string(TOUPPER ${peer} macro)
    target_sources(inversion PRIVATE inverter_${peer}.cpp)
    target_compile_definitions(inversion PRIVATE GFJIT_HAVE_${macro})
    target_link_libraries(inversion PRIVATE peers::${peer})
    list(APPEND linked_peers ${peer})
  endif()
endforeach()

if(GFJIT_BUILD_TESTS)
  foreach(plugin test_peer wrong_test_peer)
    add_library(${plugin} MODULE test_peer.c test_peer_jobs.c)
    gfjit_configure_target(${plugin})
  endforeach()
  target_compile_definitions(wrong_test_peer PRIVATE SKIP_LAST_STEP)
  add_library(wrong_baseline MODULE wrong_baseline.c)
  gfjit_configure_target(wrong_baseline)
  target_include_directories(wrong_baseline PRIVATE ${PROJECT_SOURCE_DIR}/include)
  add_test(NAME "bench: all contenders agree, and one that does not is caught"
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:inversion> "-DLINKED_PEERS=${linked_peers}"
      -DPEER=$<TARGET_FILE:test_peer> -DWRONG_PEER=$<TARGET_FILE:wrong_test_peer>
      -DWRONG_BASELINE=$<TARGET_FILE:wrong_baseline> -P ${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.cmake)

  # Nothing is asserted about the times.
  set(name "bench: the arithmetic agrees with a peer's, and every table is made")
  add_test(NAME "${name}" COMMAND arithmetic --field 7 --seconds 0 --effort estimate
    --peer small=$<TARGET_FILE:test_peer> --others --long 1000)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "One multiplication.*small.*half-trace.*8-bit dot.* 1000 elements"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")

  set(name "bench: formulas agree with intrinsics and the array calls, and every table is made")
  add_test(NAME "${name}" COMMAND formulas --seconds 0 --effort estimate --case "10+4 256 B"
    --case "aes u8 invert 512" --case "oef u32 dot 7" --case "ghash a*b" --case "ghash fold"
    --case "init aes" --case "aes 20 " --case "matrix 10+4")
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "256 B.*aes u8 invert.*oef u32 dot.*by hand.*init aes.*matrix 10"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")

  set(primes formulas --only primes --seconds 0 --effort estimate)
  set(name "bench: arrays over odd primes agree with a peer's, and every table is made")
  add_test(NAME "${name}" COMMAND ${primes} --peer small=$<TARGET_FILE:test_peer>
    --case "babybear^4 u32" --case "goldilocks^2 u64 base" --case "babybear u32 dot"
    --case "sumcheck 2^10" --case oef)
  set(ratio " +[.0-9]+ +[.0-9]+ +[.0-9]+.")
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "dot${ratio}.*invert[ .0-9]+- +-.*base-add.*least.*10${ratio}.*oef u64"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")
  set(name "bench: a peer's wrong array over an odd prime is caught")
  add_test(NAME "${name}" COMMAND ${primes} --peer wrong=$<TARGET_FILE:wrong_test_peer>
    --case "sumcheck 2^10")
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "wrong and gfjit disagree")

  set(name "bench: an export agrees with the library, and every table is made")
  add_test(NAME "${name}" COMMAND exports --field 61 --seconds 0 --effort estimate)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "One inversion.*mean.*product.*fold"
    FAIL_REGULAR_EXPRESSION "disagree;Sanitizer;runtime error:")

  set(name "bench: the leakage test reports on a plan and its control")
  add_test(NAME "${name}"
    COMMAND leakage --field 127,63 --samples 1 --effort estimate --budget 256KiB --max-isa sse)
  set(rows "[^,]*zero +10000 [^,]*random +10000 ")
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "constant time${rows}.*the control${rows}"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")

  set(name "bench: the planner's benchmark runs to its end")
  add_test(NAME "${name}" COMMAND planner --field 31 --repeats 1 --inits 2 --budget 32KiB)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "m = 31 +[12] of 2 "
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")
  set(name "bench: the paper's experiments run to their end")
  add_test(NAME "${name}" COMMAND paper --field 31 --budget 64KiB)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "Figure 5.*Table 3.*m = 31"
    FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error:")
endif()

if(GFJIT_CURVES AND TARGET peers::flint AND TARGET peers::pari AND TARGET peers::ntl)
  set(peer_sources oef_flint.cpp oef_ntl.cpp oef_pari.cpp)
  add_executable(oef oef.cpp oef_paper.cpp ${peer_sources})
  gfjit_configure_target(oef)
  # The peers' headers clash. Their loops get the full optimisation, and the program less.
  set_source_files_properties(${peer_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  gfjit_optimise_lightly(oef)
  target_link_libraries(oef PRIVATE
    bench_common gfjit::gfjit gfjit_cli gfjit_curve peers::flint peers::pari peers::ntl)
  set(name "bench: extension fields agree with FLINT, PARI and NTL, and every table is made")
  add_test(NAME "${name}" COMMAND oef --seconds 0 --effort estimate --paper)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "FLINT.*PARI.*NTL.*Table 2.*Table 3.*Projective kP")
endif()

# A copy is loaded apart from the linked library, as another build would be.
if(GFJIT_BUILD_TESTS AND GFJIT_SHARED AND NOT GFJIT_SANITIZE)
  set(baseline ${CMAKE_CURRENT_BINARY_DIR}/baseline.so)
  add_test(NAME "bench: a baseline is set aside"
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:gfjit> ${baseline})
  set_tests_properties("bench: a baseline is set aside" PROPERTIES FIXTURES_SETUP baseline)
  function(add_baseline_test program pattern)
    if(TARGET ${program})
      set(name "bench: ${program} times a baseline")
      add_test(NAME "${name}" COMMAND ${program} --baseline ${baseline} --effort estimate ${ARGN})
      set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED baseline
        PASS_REGULAR_EXPRESSION "${pattern}" FAIL_REGULAR_EXPRESSION "disagree|another digest")
    endif()
  endfunction()
  add_baseline_test(inversion "means.*baseline +1 " --field 61 --seconds 0)
  add_baseline_test(arithmetic "quadratic.*baseline.* 10 elements[ .0-9]+baseline"
    --field 7 --seconds 0 --others --long 10)
  add_baseline_test(formulas "baseline.*scale-add 3.*baseline.*init aes" --seconds 0
    --case "m=32 u32 scale-add 3" --case "init aes")
  add_baseline_test(multiset "baseline, many" --case K-163 --seconds 0)
  add_baseline_test(curves "baseline.*kG, constant time" --curve K-163 --seconds 0)
  add_baseline_test(oef "baseline, constant time" --field p=257,m=4,w=3 --seconds 0)
  add_baseline_test(planner "base cold.*m = 31" --field 31 --repeats 1 --only startup)
endif()
