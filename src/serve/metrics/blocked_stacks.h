#pragma once

#include <list>
#include <string>
#include <unordered_map>
#include <vector>

#include "serve/settings.h"

namespace gyre::serve {

// Where the loops were during their long callbacks, and when: the data of the page's flame graph.
// Past its limit, it forgets the stacks that it has not seen for longest.
class BlockedStacks {
 public:
  static constexpr size_t kMostBytes = size_t{8} << 20;

  // Each line is a number of milliseconds and then frames, the outermost first, with tabs between
  // them. `time` is in milliseconds since 1970.
  void add(int64_t time, std::string_view lines);
  void forget_before(int64_t time);
  // [{"ms": 120, "frames": ["outer", "inner"]}...]
  std::string json(int64_t from, int64_t to) const;

 private:
  struct Sighting {
    int64_t time;
    Millis duration;
  };
  struct Stack {
    size_t bytes() const;

    const std::string frames;
    std::vector<Sighting> sightings;  // The oldest first.
  };

  void forget_oldest();

  std::list<Stack> stacks_;  // The one that was seen last comes last.
  std::unordered_map<std::string_view, std::list<Stack>::iterator> by_frames_;
  size_t bytes_ = 0;
};

}  // namespace gyre::serve
