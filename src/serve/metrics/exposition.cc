#include "serve/metrics/exposition.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <format>
#include <utility>

#include "serve/words.h"

namespace gyre::serve {
namespace {

// Each value is as it was written, with its escapes.
using Labels = std::map<std::string_view, std::string_view>;

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
}

bool take(std::string_view& text, char wanted) {
  skip_blanks(text);
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_word(std::string_view& text) {
  skip_blanks(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

// Empty if there is none.
std::string_view take_name(std::string_view& text) {
  skip_blanks(text);
  if (text.empty() || std::isdigit(static_cast<uint8_t>(text[0]))) return {};
  const auto end = std::ranges::find_if_not(
      text, [](uint8_t c) { return std::isalnum(c) || c == '_' || c == ':'; });
  const std::string_view name(text.begin(), end);
  text.remove_prefix(name.size());
  return name;
}

// Where the first backslash that escapes none of `escaped`, or the first bare `closer`, is.
size_t escaped_length(std::string_view text, std::string_view escaped, char closer) {
  size_t at = 0;
  for (; at < text.size() && text[at] != closer; at++) {
    if (text[at] != '\\') continue;
    if (at + 1 == text.size() || !escaped.contains(text[at + 1])) break;
    at++;
  }
  return at;
}

std::optional<Labels> take_labels(std::string_view& text) {
  Labels labels;
  if (!take(text, '{')) return labels;
  while (!take(text, '}')) {
    std::string_view name = take_name(text);
    if (name.empty() || name.contains(':') || !take(text, '=') || !take(text, '"')) return {};
    const std::string_view value = text.substr(0, escaped_length(text, "\\\"n", '"'));
    text.remove_prefix(value.size());
    // As Prometheus renames a label that clashes with one of its own.
    if (name == "loop") name = "exported_loop";
    if (!take(text, '"') || !labels.emplace(name, value).second) return {};
    if (!take(text, ',') && !text.starts_with('}')) return {};
  }
  return labels;
}

std::optional<double> parse_value(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

std::string write_series(std::string_view name, const Labels& labels) {
  std::string series(name);
  char separator = '{';
  for (const auto& [label, value] : labels)
    series += std::format(R"({}{}="{}")", std::exchange(separator, ','), label, value);
  return labels.empty() ? series : series + '}';
}

class Parser {
 public:
  explicit Parser(int loop) : loop_(std::to_string(loop)) {}

  // False if the line is not valid.
  bool read(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (take(line, '#')) return read_comment(line);
    return line.empty() || read_sample(line);
  }

  Families families;

 private:
  bool read_comment(std::string_view line) {
    constexpr std::string_view kTypes[] = {"counter", "gauge", "histogram", "summary"};
    const std::string_view keyword = take_word(line);
    if (keyword == "gyre") sums_ = take_word(line) == "sum";
    if (keyword != "HELP" && keyword != "TYPE") return true;
    const std::string_view name = take_name(line);
    if (!is_allowed(name)) return false;
    Family& family = families[std::string(name)];
    skip_blanks(line);
    if (keyword == "HELP") {
      family.help = line.substr(0, escaped_length(line, "\\n", '\n'));
    } else if (const auto type = take_word(line);
               family.samples.empty() && std::ranges::contains(kTypes, type)) {
      family.type = type;
      family.is_summed = sums_ && family.accumulates();
    }
    return true;
  }

  bool read_sample(std::string_view line) {
    const std::string_view name = take_name(line);
    std::optional<Labels> labels = take_labels(line);
    const std::optional<double> value = parse_value(take_word(line));
    if (!is_allowed(name) || !labels || !value) return false;
    Family& family = family_of(name);
    // It would spoil the sum for as long as the server runs.
    if (family.accumulates() && !std::isfinite(*value)) return false;
    if (family.type == "histogram" && labels->contains("le"))
      family.bounds.emplace(labels->at("le"));
    if (!family.is_summed) labels->emplace("loop", loop_);
    family.add(write_series(name, *labels), *value);
    return true;
  }

  Family& family_of(std::string_view name) {
    // OpenMetrics declares a counter without its "_total".
    constexpr std::string_view kSuffixes[] = {"", "_bucket", "_sum", "_count", "_total"};
    for (const std::string_view suffix : kSuffixes) {
      if (!name.ends_with(suffix)) continue;
      const auto found = families.find(name.substr(0, name.size() - suffix.size()));
      if (found == families.end()) continue;
      const std::string& type = found->second.type;
      const bool has_parts = type == "histogram" || type == "summary";
      if (suffix.empty() || (suffix == "_total" ? type == "counter" : has_parts))
        return found->second;
    }
    return families[std::string(name)];
  }

  static bool is_allowed(std::string_view name) {
    return !name.empty() && !name.starts_with("gyre_");
  }

  const std::string loop_;
  bool sums_ = false;
};

std::string write_value(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
  // The shortest form of a round number has an exponent.
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 1e15;
  return is_whole ? std::format("{:.0f}", value) : std::format("{}", value);
}

}  // namespace

void Family::add(const std::string& series, double value) {
  const auto [place, is_new] = places_.emplace(series, samples.size());
  if (is_new) {
    samples.emplace_back(series, value);
  } else {
    samples[place->second].second += value;
  }
}

Exposition parse_exposition(std::string_view text, int loop) {
  Parser parser(loop);
  std::string_view bad;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    if (!parser.read(line) && bad.empty()) bad = line;
  }
  return {std::move(parser.families), std::string(bad)};
}

std::string write_exposition(const Families& families) {
  std::string text;
  for (const auto& [name, family] : families) {
    if (!family.help.empty()) text += std::format("# HELP {} {}\n", name, family.help);
    text += std::format("# TYPE {} {}\n", name, family.type);
    for (const auto& [series, value] : family.samples)
      text += series + ' ' + write_value(value) + '\n';
  }
  return text;
}

}  // namespace gyre::serve
