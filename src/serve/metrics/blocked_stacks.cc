#include "serve/metrics/blocked_stacks.h"

#include <algorithm>
#include <ranges>

#include "serve/json.h"
#include "serve/metrics/history.h"
#include "serve/words.h"

namespace gyre::serve {

size_t BlockedStacks::Stack::bytes() const {
  constexpr size_t kNodes = 128;
  return kNodes + frames.size() + sightings.size() * sizeof(Sighting);
}

void BlockedStacks::add(int64_t time, std::string_view lines) {
  while (!lines.empty()) {
    std::string_view frames = take_until(lines, '\n');
    const auto duration = parse_number<Millis>(take_until(frames, '\t'), 1, kRemembered);
    if (!duration || frames.empty()) continue;
    if (const auto known = by_frames_.find(frames); known != by_frames_.end()) {
      stacks_.splice(stacks_.end(), stacks_, known->second);
    } else {
      bytes_ += stacks_.emplace_back(std::string(frames)).bytes();
      by_frames_.emplace(stacks_.back().frames, std::prev(stacks_.end()));
    }
    stacks_.back().sightings.push_back({time, *duration});
    bytes_ += sizeof(Sighting);
    while (bytes_ > kMostBytes) forget_oldest();
  }
}

void BlockedStacks::forget_oldest() {
  bytes_ -= stacks_.front().bytes();
  by_frames_.erase(stacks_.front().frames);
  stacks_.pop_front();
}

void BlockedStacks::forget_before(int64_t time) {
  const auto is_old = [time](const Sighting& sighting) { return sighting.time < time; };
  while (!stacks_.empty() && is_old(stacks_.front().sightings.back())) forget_oldest();
  for (Stack& stack : stacks_) {
    // The last stays, so that no stack is without one.
    const auto first = stack.sightings.begin();
    const auto kept = std::find_if_not(first, stack.sightings.end() - 1, is_old);
    bytes_ -= (kept - first) * sizeof(Sighting);
    stack.sightings.erase(first, kept);
  }
}

std::string BlockedStacks::json(int64_t from, int64_t to) const {
  std::string items;
  for (const Stack& stack : stacks_) {
    Millis total = 0;
    for (const auto& [time, duration] : stack.sightings) {
      if (time >= from && time <= to) total += duration;
    }
    if (total == 0) continue;
    const std::string frames = json_items(std::views::split(stack.frames, '\t'), [](auto frame) {
      return json_string(std::string_view(frame));
    });
    if (!items.empty()) items += ',';
    items += R"({"ms":)" + std::to_string(total) + R"(,"frames":[)" + frames + "]}";
  }
  return '[' + items + ']';
}

}  // namespace gyre::serve
