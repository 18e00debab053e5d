#pragma once

// The words and characters of HTTP (RFC 9110).

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace gyre::http {

inline constexpr auto kMethods = std::to_array<std::string_view>(
    {"ACL",       "BIND",      "CHECKOUT", "CONNECT",  "COPY",   "DELETE",     "GET",
     "HEAD",      "LINK",      "LOCK",     "M-SEARCH", "MERGE",  "MKACTIVITY", "MKCALENDAR",
     "MKCOL",     "MOVE",      "NOTIFY",   "OPTIONS",  "PATCH",  "POST",       "PROPFIND",
     "PROPPATCH", "PURGE",     "PUT",      "QUERY",    "REBIND", "REPORT",     "SEARCH",
     "SOURCE",    "SUBSCRIBE", "TRACE",    "UNBIND",   "UNLINK", "UNLOCK",     "UNSUBSCRIBE"});

// The fields that the parser acts on. Each is its own place in known_field_names().
enum class FieldId : uint8_t {
  kUnknown,
  kConnection,
  kContentLength,
  kExpect,
  kHost,
  kProxyConnection,
  kTransferEncoding,
  kUpgrade,
};

// Common field names in lower case, so that JavaScript need not make those strings for each
// message.
std::span<const std::string_view> known_field_names();
// `name` is a token, in any case.
FieldId find_field(std::string_view name);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_control(char c) {
  return (static_cast<uint8_t>(c) < ' ' && c != '\t') || c == 0x7f;
}

inline bool is_token_char(char c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (char i = 1; i < 127; i++) {
      table[i] = is_letter(i) || is_digit(i) || std::string_view("!#$%&'*+-.^_`|~").contains(i);
    }
    return table;
  }();
  return kTable[static_cast<uint8_t>(c)];
}

// How many of the first characters make a token.
size_t token_length(std::string_view text);

bool has_control(std::string_view text);
// Whether all are printable ASCII other than space.
bool is_visible(std::string_view text);

constexpr std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool equals_ignoring_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(
      text, lower, [](char a, char b) { return a == b || (is_letter(a) && (a | 0x20) == b); });
}

}  // namespace gyre::http
