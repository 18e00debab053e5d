#include "cli/profile_summary.h"

#include <simdjson.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <vector>

#include "serve/log.h"

namespace gyre::cli {
namespace {

constexpr size_t kRows = 10;

template <class T>
T field(simdjson::dom::element node, std::string_view pointer) {
  T value{};
  return node.at_pointer(pointer).get(value) == simdjson::SUCCESS ? value : T{};
}

std::string function_of(simdjson::dom::element node) {
  const auto name = field<std::string_view>(node, "/callFrame/functionName");
  const auto url = field<std::string_view>(node, "/callFrame/url");
  std::string text(name.empty() ? "(anonymous)" : name);
  if (url.empty()) return text;
  return text + std::format(" ({}:{})", url, field<int64_t>(node, "/callFrame/lineNumber") + 1);
}

}  // namespace

std::string summarise_profile(const std::string& json) {
  simdjson::dom::parser parser;
  simdjson::dom::array nodes;
  if (parser.parse(json)["nodes"].get(nodes) != simdjson::SUCCESS) return {};
  std::map<std::string, double> samples;
  double total = 0;
  for (const simdjson::dom::element node : nodes) {
    const auto count = field<double>(node, "/hitCount");
    if (count > 0) samples[function_of(node)] += count;
    total += std::max(count, 0.0);
  }
  using Row = std::pair<std::string, double>;
  std::vector<Row> rows(samples.begin(), samples.end());
  std::ranges::stable_sort(rows, std::greater(), &Row::second);
  std::string text = rows.empty() ? "" : "  SELF  FUNCTION\n";
  for (const auto& [function, count] : rows | std::views::take(kRows))
    text += std::format("{:5.1f}%  {}\n", 100 * count / total, serve::printable(function));
  return text;
}

}  // namespace gyre::cli
