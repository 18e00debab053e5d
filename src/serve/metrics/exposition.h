#pragma once

// Prometheus's text format, as applications publish it.

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace gyre::serve {

// The samples of one metric.
struct Family {
  // Whether its values only grow, so that those of several processes can be added up.
  bool accumulates() const { return type == "counter" || type == "histogram"; }
  // Adds to a series, which is a name and its labels as they are written.
  void add(const std::string& series, double value);

  std::string type = "untyped";
  std::string help;
  std::set<std::string> bounds;  // A histogram's values of `le`.
  bool is_summed = false;        // Its series have no `loop` label.
  // In the order in which they came, which for buckets is the one that Prometheus asks for.
  std::vector<std::pair<std::string, double>> samples;

 private:
  std::unordered_map<std::string, size_t> places_;
};

using Families = std::map<std::string, Family, std::less<>>;

struct Exposition {
  Families families;
  std::string first_bad_line;  // Such lines are left out, for one would fail the whole scrape.
};

// Gives each series a `loop` label, but for the counters and histograms that come between the lines
// "# gyre sum" and "# gyre label". Timestamps and exemplars are dropped.
Exposition parse_exposition(std::string_view text, int loop);
std::string write_exposition(const Families& families);

}  // namespace gyre::serve
