# A build of OpenSSL may leave out whole families of calls. Sets `result` to whether the header of
# OpenSSL::Crypto declares this one.
function(gfjit_check_openssl result function header)
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES OpenSSL::Crypto)
  set(CMAKE_REQUIRED_DEFINITIONS -DOPENSSL_SUPPRESS_DEPRECATED)
  set(CMAKE_REQUIRED_QUIET ON)
  # A failure is not remembered, since the next run may be given another OpenSSL.
  if(NOT ${result})
    unset(${result} CACHE)
  endif()
  check_symbol_exists(${function} ${header} ${result})
endfunction()
