#include "serve/routes/first_blocks.h"

#include "serve/words.h"

namespace gyre::serve {

bool FirstBlocks::excuses(const Block& block, const RouteList& routes) {
  constexpr size_t kMostShapes = 1024;
  if (!block.is_new) return is_excused_;
  std::string_view target = block.request;
  const std::string_view method = take_until(target, ' ');
  const RouteShape shape = shape_of(method, target);
  if (shapes_.size() == kMostShapes) shapes_.clear();
  const bool is_first = shapes_.insert(shape.hash()).second;
  const int place = routes.find(shape);
  // In a family such as /users/:any/report, nearly every block is the first of its shape.
  is_excused_ =
      is_first && place >= 0 && !routes.confines(place) && routes.patterns[place].wildcards == 0;
  return is_excused_;
}

}  // namespace gyre::serve
