gfjit_add_module(field
  memory/hugetlb.cpp memory/page_facts.cpp memory/pages.cpp
  binary_field.cpp carryless.cpp conversions.cpp division_steps.cpp excerpt.cpp field_constants.cpp
  irreducible.cpp linear_map.cpp low_weight.cpp map_layout.cpp natural.cpp polynomial.cpp
  portable_arithmetic.cpp reducer.cpp small_field.cpp source_text.cpp subfield.cpp
  names/conway.cpp names/modulus.cpp names/other_readings.cpp names/polynomial_text.cpp
  names/scanner.cpp
  formula/formula.cpp formula/formula_writer.cpp formula/interpreter.cpp formula/scratch_places.cpp
  formula/stage_writer.cpp formula/staged_formula.cpp
  arrays/formula_cursor.cpp arrays/formula_numbers.cpp arrays/formula_parser.cpp
  oef/coefficients.cpp oef/odd_field.cpp oef/odd_moduli.cpp oef/oef.cpp oef/oef_interpreter.cpp
  oef/oef_name.cpp oef/order_text.cpp oef/prime_field.cpp oef/pseudo_mersenne.cpp
  oef/residue_inverse.cpp oef/sieve.cpp oef/whole_text.cpp)
target_link_libraries(gfjit_field PRIVATE ${CMAKE_DL_LIBS})
