find_package(nlohmann_json REQUIRED)

gfjit_add_tests(constant_time_wiping SOURCES traces_test.cpp
  LIBRARIES gfjit gfjit_field nlohmann_json::nlohmann_json)

if(TARGET peers::ntl AND TARGET peers::openssl)
  gfjit_add_tests(curve
    SOURCES api_test.cpp known_answers_test.cpp multiset_test.cpp released_test.cpp sums_test.cpp
      group_test.cpp keys_test.cpp points_test.cpp scalars_test.cpp vectors_test.cpp
    LIBRARIES gfjit gfjit_curve emulator peers::ntl peers::openssl nlohmann_json::nlohmann_json
      Threads::Threads)
endif()
