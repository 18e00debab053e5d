#pragma once

// The first line of each question that a loop is asked, and of the news that it sends unasked.

#include <string_view>

namespace gyre::serve::topic {

// Questions. The second line is a number that tells profiles apart. The first is answered once the
// profile has begun, and the second with the profile, or with nothing if there is none.
constexpr std::string_view kStartProfile = "start-profile";
constexpr std::string_view kStopProfile = "stop-profile";
// Questions from the Recycler. The first is answered at once, and the second when it is done.
constexpr std::string_view kCollect = "collect";
constexpr std::string_view kShrink = "shrink";

// As a question, it asks for the news. As news, the rest is for ApplicationMetrics::update().
constexpr std::string_view kMetrics = "metrics";
// News of a Block, as "new 200 GET /path" or "more 200 GET /path".
constexpr std::string_view kBlock = "block";
// News. The rest is for BlockedStacks::add().
constexpr std::string_view kStacks = "stacks";

}  // namespace gyre::serve::topic
