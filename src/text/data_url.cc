#include "text/data_url.h"

#include <algorithm>

#include "text/encoding.h"
#include "text/percent.h"

namespace gyre::text {
namespace {

// A serialized URL has no other white space.
std::string_view trim_spaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

bool is_base64_mark(std::string_view text) {
  return std::ranges::equal(trim_spaces(text), std::string_view("base64"), [](char c, char lower) {
    return c == lower || (lower >= 'a' && c == lower - ('a' - 'A'));
  });
}

}  // namespace

std::optional<DataUrl> parse_data_url(std::string_view href) {
  constexpr std::string_view kScheme = "data:";
  if (!href.starts_with(kScheme)) return std::nullopt;
  href = href.substr(0, href.find('#')).substr(kScheme.size());
  const size_t comma = href.find(',');
  if (comma == std::string_view::npos) return std::nullopt;

  std::string_view type = trim_spaces(href.substr(0, comma));
  DataUrl url{{}, percent_decode(href.substr(comma + 1), false)};
  const size_t semicolon = type.rfind(';');
  if (semicolon != std::string_view::npos && is_base64_mark(type.substr(semicolon + 1))) {
    ByteBuffer decoded;
    if (decode_strict_base64(url.body.text(), decoded) != Base64Fault::kNone) return std::nullopt;
    url.body = std::move(decoded);
    type = type.substr(0, semicolon);
  }
  if (type.starts_with(';')) url.type = "text/plain";
  url.type += type;
  return url;
}

}  // namespace gyre::text
