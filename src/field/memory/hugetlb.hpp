// Pages from the hugetlb pool, by way of libhugetlbfs where it is installed.
#pragma once

#include <cstddef>
#include <string>

#include "field/memory/mapping.hpp"

namespace gfjit::field {

struct PoolPages {
  Mapping mapping;
  std::string refusal;  // why the mapping is empty, if it is
};

// `size` is a multiple of `page_size`, which is the default pool's. The pages are zero and
// present, so no later access can raise SIGBUS.
PoolPages map_from_pool(std::size_t size, std::size_t page_size);

}  // namespace gfjit::field
