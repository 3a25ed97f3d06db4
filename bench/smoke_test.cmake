# A short run of bench/inversion. It checks who took part and agreed, and nothing about speed.
cmake_minimum_required(VERSION 3.21)

# Leaves both streams in `output`.
macro(run_expecting expected_status)
  execute_process(COMMAND ${PROGRAM} --seconds 0 --effort estimate --budget 1MiB ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL ${expected_status} OR output MATCHES "Sanitizer|runtime error:")
    message(FATAL_ERROR "Exit status ${status} for ${ARGN}:\n${output}")
  endif()
endmacro()

function(expect pattern)
  string(TOLOWER "${output}" lower)
  if(NOT lower MATCHES "${pattern}")
    message(FATAL_ERROR "No '${pattern}' in:\n${output}")
  endif()
endfunction()

run_expecting(0)
foreach(peer IN LISTS LINKED_PEERS)
  expect("${peer} +8 +[0-9]")
endforeach()
expect("gfjit +8 +[0-9]")

# GF(4) takes the chain through zero. The plug-in declines degree 128.
run_expecting(0 --field 2,1,0 --field "x^61 + x^5 + x^2 + x + 1" --field ghash --peer toy=${PEER})
expect("gfjit +3 +[0-9]")
expect("toy +2 +[0-9]")

run_expecting(0 --scaling --constant-time --field 61 --field ghash --peer toy=${PEER})
expect("m = 61 [ .0-9]+[0-9]  [^\n]*, constant time\n +m = 128 [ .0-9]+ -  ")

run_expecting(0 --defences --field 61)
expect("blinded, getrandom +1 +[0-9]")

run_expecting(1 --field 61 --peer toy=${WRONG_PEER})
expect("toy and gfjit disagree")

run_expecting(1 --field 61 --baseline ${WRONG_BASELINE})
expect("baseline and gfjit disagree")
run_expecting(1 --baseline ${PEER})
expect("cannot load the baseline")

run_expecting(1 --peer toy=${PEER}.absent)
expect("cannot load")
run_expecting(2 --peer toy)
expect("name=library")
