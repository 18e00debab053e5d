#include "serve/routes/board.h"

#include <algorithm>

namespace gyre::serve {

int RouteList::find(const RouteShape& request) const {
  const auto looseness = [&](int place) {
    return (named >> place & 1) != 0 ? -1 : std::popcount(patterns[place].wildcards);
  };
  int best = -1;
  for (Places left = used; left != 0; left &= left - 1) {
    const int place = std::countr_zero(left);
    if (patterns[place].matches(request) && (best < 0 || looseness(place) < looseness(best)))
      best = place;
  }
  return best;
}

void RouteBoard::publish(const RouteList& list) {
  const auto words = std::bit_cast<Words>(list);
  if (std::ranges::equal(words, words_, {}, {}, [](auto& word) { return word.load(); })) return;
  version_++;
  std::ranges::copy(words, words_.begin());
  version_++;
}

void RouteBoard::read(RouteList& copy, uint32_t& version) const {
  const uint32_t before = version_;
  Words words;
  std::ranges::copy(words_, words.begin());
  if (before % 2 != 0 || version_ != before) return;
  copy = std::bit_cast<RouteList>(words);
  version = before;
}

}  // namespace gyre::serve
