#include "http/multipart.h"

#include <cstring>

#include "http/syntax.h"

namespace gyre::http {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kLineEnd = "\r\n";

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes the text before `mark`, and the mark. Unlike find(), memmem() is linear whatever the input.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view mark) {
  if (text.empty()) return std::nullopt;
  const void* found = memmem(text.data(), text.size(), mark.data(), mark.size());
  if (!found) return std::nullopt;
  const std::string_view before = text.substr(0, static_cast<const char*>(found) - text.data());
  text.remove_prefix(before.size() + mark.size());
  return before;
}

// The HTML standard escapes only these three in a name, and gives a backslash no meaning.
std::string unescape_name(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    const std::string_view start = text.substr(0, 3);
    const char escaped = equals_ignoring_case(start, "%0a")   ? '\n'
                         : equals_ignoring_case(start, "%0d") ? '\r'
                         : start == "%22"                     ? '"'
                                                              : '\0';
    name += escaped ? escaped : text.front();
    text.remove_prefix(escaped ? start.size() : 1);
  }
  return name;
}

std::optional<std::string_view> take_parameter_value(std::string_view& text) {
  if (skip(text, "\"")) return take_until(text, "\"");
  const std::string_view value = text.substr(0, text.find(';'));
  text.remove_prefix(value.size());
  return trim_blanks(value);
}

// Returns whether it is well formed, and has a name.
bool read_disposition(std::string_view text, FormPart& part) {
  const size_t kind_size = token_length(text);
  if (!equals_ignoring_case(text.substr(0, kind_size), "form-data")) return false;
  text.remove_prefix(kind_size);
  bool has_name = false;
  while (!(text = trim_blanks(text)).empty()) {
    if (!skip(text, ";")) return false;
    text = trim_blanks(text);
    const std::string_view key = text.substr(0, token_length(text));
    text = trim_blanks(text.substr(key.size()));
    if (!skip(text, "=")) continue;
    text = trim_blanks(text);
    std::optional<std::string_view> value = take_parameter_value(text);
    if (!value) return false;
    if (equals_ignoring_case(key, "name")) {
      part.name = unescape_name(*value);
      has_name = true;
    } else if (equals_ignoring_case(key, "filename") && !part.filename_is_encoded) {
      part.filename = unescape_name(*value);
    } else if (equals_ignoring_case(key, "filename*")) {
      const std::optional<std::string_view> charset = take_until(*value, "'");
      const bool has_language = take_until(*value, "'").has_value();
      if (!charset || !has_language || !equals_ignoring_case(*charset, "utf-8")) return false;
      part.filename = *value;
      part.filename_is_encoded = true;
    }
  }
  return has_name;
}

std::expected<FormPart, std::string_view> read_part(std::string_view text) {
  FormPart part;
  bool has_name = false;
  // A part with no content need not have the empty line.
  while (!text.empty() && !skip(text, kLineEnd)) {
    const std::optional<std::string_view> line = take_until(text, kLineEnd);
    if (!line) return std::unexpected("expected CRLF");
    const size_t colon = line->find(':');
    const std::string_view name = trim_blanks(line->substr(0, colon));
    if (colon == kNone || name.empty() || token_length(name) != name.size())
      return std::unexpected("invalid header in a part");
    const std::string_view value = trim_blanks(line->substr(colon + 1));
    if (equals_ignoring_case(name, "content-disposition")) {
      has_name = read_disposition(value, part);
    } else if (equals_ignoring_case(name, "content-type")) {
      part.content_type = value;
    } else if (equals_ignoring_case(name, "content-transfer-encoding")) {
      part.is_base64 = equals_ignoring_case(value, "base64");
    }
  }
  if (!has_name) return std::unexpected("a part has no valid content-disposition with a name");
  part.content = text;
  return part;
}

}  // namespace

std::expected<std::vector<FormPart>, std::string_view> parse_multipart(std::string_view body,
                                                                       std::string_view boundary) {
  const std::string delimiter = std::string("\r\n--").append(boundary);
  if (!skip(body, std::string_view(delimiter).substr(kLineEnd.size())) &&
      !take_until(body, delimiter)) {
    return std::unexpected("no boundary found in multipart body");
  }
  std::vector<FormPart> parts;
  while (!skip(body, "--")) {
    while (!body.empty() && is_blank(body.front())) body.remove_prefix(1);
    if (!skip(body, kLineEnd)) return std::unexpected("expected CRLF");
    const std::optional<std::string_view> text = take_until(body, delimiter);
    if (!text) return std::unexpected("expected boundary after body");
    auto part = read_part(*text);
    if (!part) return std::unexpected(part.error());
    parts.push_back(std::move(*part));
  }
  return parts;
}

}  // namespace gyre::http
