gfjit_add_module(search a_star.cpp beam.cpp draft.cpp frontier.cpp models.cpp moves.cpp overlap.cpp
  plan.cpp power_chain.cpp prefix.cpp relaxed_bound.cpp search.cpp)
