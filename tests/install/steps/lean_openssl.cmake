# The configuration header of such an OpenSSL defines this macro.
configure_project(-DCMAKE_C_FLAGS=-DOPENSSL_NO_DEPRECATED)
expect_match("${status}: ${output}" "^1: .*no-deprecated.*-DGFJIT_CURVES=OFF" "There is no advice")
configure_project(-DGFJIT_CURVES=OFF)
expect_match("${status}: ${output}" "^0: " "The advice does not work")
