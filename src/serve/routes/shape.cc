#include "serve/routes/shape.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "serve/words.h"

namespace gyre::serve {
namespace {

using Parts = RouteShape::Parts;

constexpr Parts bit_of_part(size_t index) { return static_cast<Parts>(1U << index); }

void for_each_segment(std::string_view target, auto visit) {
  std::string_view path = path_of(target);
  for (size_t index = 1; index < RouteShape::kMostParts && !path.empty();) {
    const std::string_view segment = take_until(path, '/');
    if (!segment.empty()) visit(index++, segment);
  }
}

// FNV-1a, without the bit that tells capitals apart.
uint32_t hash_of(std::string_view text) {
  uint32_t hash = 2'166'136'261;
  for (const uint8_t byte : text) hash = (hash ^ (byte | 0x20U)) * 16'777'619;
  return hash;
}

// Names such as "v2", "oauth2" and "sha256" have digits too, but few.
bool looks_like_id(std::string_view segment) {
  constexpr size_t kShortestToken = 8;
  size_t digits = 0;
  for (const char character : segment) {
    if (character == '%' || character == '@' || static_cast<uint8_t>(character) > '~') return true;
    digits += character >= '0' && character <= '9' ? 1 : 0;
  }
  return digits * 2 > segment.size() || (digits >= 2 && segment.size() >= kShortestToken);
}

}  // namespace

// A target in absolute form has a scheme and a host first.
std::string_view path_of(std::string_view target) {
  target = target.substr(0, target.find('?'));
  const size_t scheme_end = target.starts_with('/') ? std::string_view::npos : target.find("://");
  if (scheme_end == std::string_view::npos) return target;
  return target.substr(std::min(target.size(), target.find('/', scheme_end + 3)));
}

uint64_t RouteShape::hash() const {
  uint64_t hash = count;
  for (size_t i = 0; i < count; i++)
    hash = (hash ^ ((ids & bit_of_part(i)) != 0 ? 0 : parts[i])) * 1'099'511'628'211;
  return hash;
}

RouteShape shape_of(std::string_view method, std::string_view target) {
  RouteShape shape{.parts = {hash_of(method)}, .count = 1};
  for_each_segment(target, [&](size_t index, std::string_view segment) {
    shape.parts[shape.count++] = hash_of(segment);
    if (looks_like_id(segment)) shape.ids |= bit_of_part(index);
  });
  return shape;
}

std::optional<RouteShape> shape_of_request(std::string_view start) {
  // Empty lines may come before a request (RFC 9112, 2.2).
  start.remove_prefix(std::min(start.size(), start.find_first_not_of("\r\n")));
  const std::string_view method = take_until(start, ' ');
  const size_t end = start.find_first_of(" ?");
  if (end == std::string_view::npos) return std::nullopt;
  return shape_of(method, start.substr(0, end));
}

Parts RoutePattern::differences(const RouteShape& request) const {
  Parts different = shape.ids & ~request.ids;
  for (size_t i = 0; i < shape.count; i++) {
    if (shape.parts[i] != request.parts[i]) different |= bit_of_part(i) & ~shape.ids;
  }
  return different & ~wildcards;
}

bool RoutePattern::matches(const RouteShape& request) const {
  const bool fits = takes_more != 0 ? request.count >= shape.count : request.count == shape.count;
  return fits && differences(request) == 0;
}

std::optional<RoutePattern> parse_route_pattern(std::string_view text) {
  const std::string_view method = text.starts_with('/') ? "" : take_until(text, ' ');
  const auto is_letter = [](char each) { return std::isalpha(static_cast<uint8_t>(each)) != 0; };
  const auto is_in_path = [](char each) { return each > ' ' && each < 0x7f && each != '?'; };
  if (!text.starts_with('/') || !std::ranges::all_of(method, is_letter) ||
      !std::ranges::all_of(text, is_in_path) ||
      std::cmp_greater_equal(std::ranges::count(text, '/'), RouteShape::kMostParts))
    return std::nullopt;

  RoutePattern pattern{.shape = shape_of(method, text), .takes_more = text.ends_with("/*")};
  pattern.shape.ids = 0;
  if (method.empty()) pattern.wildcards = bit_of_part(0);
  bool has_other_syntax = false;
  for_each_segment(text, [&](size_t index, std::string_view segment) {
    if (segment == "*" || segment.starts_with(':')) pattern.wildcards |= bit_of_part(index);
    // Other routers' wildcards would be taken for text, and never match.
    has_other_syntax |= (segment != "*" && segment.contains('*')) || segment.contains('{') ||
                        segment.starts_with('[');
  });
  return has_other_syntax ? std::nullopt : std::optional(pattern);
}

std::string describe_route(const RoutePattern& pattern, std::string_view method,
                           std::string_view target) {
  std::string path;
  for_each_segment(target, [&](size_t index, std::string_view segment) {
    if ((pattern.shape.ids & bit_of_part(index)) != 0) segment = ":id";
    if ((pattern.wildcards & bit_of_part(index)) != 0) segment = ":any";
    path.append("/").append(segment);
  });
  return std::string(method) + ' ' + (path.empty() ? "/" : path);
}

}  // namespace gyre::serve
