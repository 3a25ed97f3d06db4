# The target OpenSSL::Crypto, for the hashes of ECDSA.
include(${CMAKE_CURRENT_LIST_DIR}/OpenSSL.cmake)

set(advice "or configure with -DGFJIT_CURVES=OFF.")
find_package(OpenSSL QUIET COMPONENTS Crypto)
if(NOT TARGET OpenSSL::Crypto)
  message(FATAL_ERROR "Curves need libcrypto. Install it, ${advice}")
endif()

# src/curve/protocol/sha.cpp says why the newer calls will not do.
gfjit_check_openssl(GFJIT_OPENSSL_HAS_SHA_CALLS SHA256_Init openssl/sha.h)
if(NOT GFJIT_OPENSSL_HAS_SHA_CALLS)
  message(FATAL_ERROR "Curves need SHA256_Init and its relatives, which the OpenSSL in "
    "${OPENSSL_INCLUDE_DIR} lacks: it was built with no-deprecated. Set OPENSSL_ROOT_DIR to one "
    "that has them, ${advice}")
endif()
