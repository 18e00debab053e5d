#include "serve/metrics/history.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <span>

#include "serve/json.h"

namespace gyre::serve {
namespace {

// To plot something new, add a row to one of these tables, and a chart in page/charts.js.
constexpr std::pair<std::string_view, double Sums::*> kRates[] = {
    {"requests", &Sums::requests},          {"clientErrors", &Sums::client_errors},
    {"serverErrors", &Sums::server_errors}, {"sheds", &Sums::sheds},
    {"takeovers", &Sums::takeovers},
};
constexpr std::pair<std::string_view, double> kQuantiles[] = {
    {"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}};
constexpr std::pair<std::string_view, double Reading::*> kLoopSeries[] = {
    {"utilization", &Reading::utilisation}, {"delay", &Reading::delay},
    {"inFlight", &Reading::in_flight},      {"connections", &Reading::connections},
    {"resident", &Reading::resident},       {"heap", &Reading::heap},
};

std::string keys_of(const auto& table) {
  return json_items(table, [](const auto& row) { return json_string(row.first); });
}

std::string numbers(std::span<const float> values) {
  const auto number = [](float value) {
    return std::isnan(value) ? "null" : std::format("{:.4g}", value);
  };
  return '[' + json_items(values, number) + ']';
}

}  // namespace

double latency_quantile(const Latencies& latencies, double share) {
  const auto total = std::reduce(latencies.begin(), latencies.end());
  if (total == 0) return NAN;
  double rank = share * static_cast<double>(total);
  double lower = 0;
  for (size_t bucket = 0; bucket < kLatencyBounds.size(); bucket++) {
    const auto count = static_cast<double>(latencies[bucket]);
    const auto upper = static_cast<double>(kLatencyBounds[bucket]);
    if (rank <= count) return lower + (upper - lower) * rank / count;
    rank -= count;
    lower = upper;
  }
  return lower;
}

void MetricsHistory::add(int64_t time, const Sums& sums, const std::vector<Reading>& loops) {
  const Sums before = std::exchange(last_sums_, sums);
  const int64_t last_time = std::exchange(last_time_, time);
  // The clock may have been set back.
  while (!samples_.empty() && samples_.back().time >= time) samples_.pop_back();
  while (!samples_.empty() && samples_.front().time <= time - kRemembered) samples_.pop_front();
  if (last_time == 0 || time <= last_time) return;

  Sample sample{time};
  for (const auto& [key, count] : kRates)
    sample.server.push_back((sums.*count - before.*count) / to_seconds(time - last_time));
  Latencies recent = sums.latencies;
  for (size_t i = 0; i < recent.size(); i++) recent[i] -= before.latencies[i];
  for (const auto& [key, share] : kQuantiles)
    sample.server.push_back(latency_quantile(recent, share));
  sample.loops.reserve(loops.size() * std::size(kLoopSeries));
  for (const Reading& loop : loops) {
    for (const auto& [key, value] : kLoopSeries) sample.loops.push_back(loop.*value);
  }
  samples_.push_back(std::move(sample));
}

std::string MetricsHistory::json(int64_t after) const {
  const auto describe = [](const Sample& sample) {
    const auto loops = sample.loops | std::views::chunk(std::size(kLoopSeries));
    return std::format("[{},{},[{}]]", sample.time, numbers(sample.server),
                       json_items(loops, numbers));
  };
  const auto first = std::ranges::upper_bound(samples_, after, {}, &Sample::time);
  return std::format(R"({{"serverKeys":[{},{}],"loopKeys":[{}],"samples":[{}]}})", keys_of(kRates),
                     keys_of(kQuantiles), keys_of(kLoopSeries),
                     json_items(std::ranges::subrange(first, samples_.end()), describe));
}

}  // namespace gyre::serve
