#pragma once

#include <unordered_set>

#include "serve/routes/blame.h"
#include "serve/routes/board.h"

namespace gyre::serve {

// A route that loads its code when it is first used blocks once in every process. Together those
// blocks would pass for a slow route, so a process keeps its first to itself if another's has
// already made the route a suspect.
class FirstBlocks {
 public:
  // For each of this process's blocks, in order.
  bool excuses(const Block& block, const RouteList& routes);

 private:
  std::unordered_set<uint64_t> shapes_;  // Those that have blocked here.
  bool is_excused_ = false;              // The latest block.
};

}  // namespace gyre::serve
