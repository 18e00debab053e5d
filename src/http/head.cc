#include "http/head.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <span>

#include "http/syntax.h"

namespace gyre::http {
namespace {

constexpr std::string_view kProtocol = "HTTP/";
constexpr size_t kVersionSize = kProtocol.size() + 3;
constexpr Fault kBadValue{"HPE_INVALID_HEADER_TOKEN", "Invalid header value char"};
constexpr Fault kBadName{"HPE_INVALID_HEADER_TOKEN", "Invalid header token"};
constexpr Fault kBareCr{"HPE_LF_EXPECTED", "Missing expected LF after header value"};
constexpr Fault kBadCoding{"HPE_INVALID_TRANSFER_ENCODING",
                           "Invalid `Transfer-Encoding` header value"};

size_t common_prefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// The place in kMethods of the method that `line` starts with, followed by a space.
std::optional<int> find_method(std::string_view line) {
  static constexpr int kGet = std::ranges::find(kMethods, "GET") - kMethods.begin();
  static constexpr int kPost = std::ranges::find(kMethods, "POST") - kMethods.begin();
  if (line.starts_with("GET ")) return kGet;
  if (line.starts_with("POST ")) return kPost;
  const size_t size = token_length(line);
  const auto* found = std::ranges::find(kMethods, line.substr(0, size));
  if (found == kMethods.end() || !line.substr(size).starts_with(' ')) return std::nullopt;
  return found - kMethods.begin();
}

Check parse_version(std::string_view text, Head::Facts& facts) {
  if (!text.starts_with(kProtocol)) return kBadProtocol;
  text.remove_prefix(kProtocol.size());
  if (text != "1.1" && text != "1.0" && text != "2.0" && text != "0.9") {
    return Fault{"HPE_INVALID_VERSION", "Invalid HTTP version"};
  }
  facts.major = text[0] - '0';
  facts.minor = text[2] - '0';
  return {};
}

bool is_valid_target(std::string_view target, bool is_connect) {
  if (target.empty() || !is_visible(target)) return false;
  if (target[0] == '/' || target[0] == '*') return true;
  if (!is_connect) {
    const size_t scheme = std::ranges::find_if_not(target, is_letter) - target.begin();
    if (scheme == 0 || !target.substr(scheme).starts_with("://")) return false;
    target.remove_prefix(scheme + 3);
  }
  const std::string_view authority = target.substr(0, target.find_first_of("/?"));
  return authority.find_first_of("\"#<>\\^`{|}") == std::string_view::npos &&
         !authority.contains("@@");
}

void for_each_item(std::string_view list, auto visit) {
  for (size_t comma = 0; comma != std::string_view::npos; list.remove_prefix(comma + 1)) {
    comma = list.find(',');
    visit(trim_blanks(list.substr(0, comma)));
  }
}

Check note_content_length(std::string_view value, bool strict, Head::Facts& facts) {
  if (facts.has_transfer_encoding && strict) {
    return Fault{"HPE_INVALID_CONTENT_LENGTH",
                 "Content-Length can't be present with Transfer-Encoding"};
  }
  if (value.empty()) return Fault{"HPE_INVALID_CONTENT_LENGTH", "Empty Content-Length"};
  if (facts.content_length)
    return Fault{"HPE_UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"};
  const auto [end, error] =
      std::from_chars(value.begin(), value.end(), facts.content_length.emplace());
  if (error == std::errc::result_out_of_range) {
    return Fault{"HPE_INVALID_CONTENT_LENGTH", "Content-Length overflow"};
  }
  if (end != value.end())
    return Fault{"HPE_INVALID_CONTENT_LENGTH", "Invalid character in Content-Length"};
  return {};
}

Check note_transfer_encoding(std::string_view value, bool strict, bool is_request,
                             Head::Facts& facts) {
  if (facts.content_length && strict) {
    return Fault{"HPE_INVALID_TRANSFER_ENCODING",
                 "Transfer-Encoding can't be present with Content-Length"};
  }
  facts.has_transfer_encoding = true;
  bool misplaced = false;
  for_each_item(value, [&](std::string_view coding) {
    misplaced |= facts.chunked || coding.empty();
    facts.chunked = equals_ignoring_case(coding, "chunked");
  });
  return misplaced && is_request && strict ? Check(kBadCoding) : Check();
}

void note_connection(std::string_view value, Head::Facts& facts) {
  for_each_item(value, [&](std::string_view option) {
    facts.connection_keep_alive |= equals_ignoring_case(option, "keep-alive");
    facts.connection_close |= equals_ignoring_case(option, "close");
    facts.connection_upgrade |= equals_ignoring_case(option, "upgrade");
  });
}

constexpr size_t kPrefixSize = 7;

void pack_field(FieldId id, std::string_view name, std::string_view value, std::string& to) {
  const uint64_t prefix = static_cast<uint64_t>(id) | name.size() << 8 | value.size() << 32;
  static_assert(std::endian::native == std::endian::little);
  const size_t start = to.size();
  to.resize_and_overwrite(
      start + kPrefixSize + name.size() + value.size(), [&](char* data, size_t size) {
        std::memcpy(data + start, &prefix, kPrefixSize);
        std::ranges::copy(value, std::ranges::copy(name, data + start + kPrefixSize).out);
        return size;
      });
}

// The size of the quoted string that `text` starts with, or 0 if it is not closed.
size_t quoted_length(std::string_view text) {
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i + 1;
  }
  return 0;
}

bool are_chunk_extensions(std::string_view text) {
  if (has_control(text)) return false;
  while (text.starts_with(';')) {
    const size_t name = token_length(text.substr(1));
    if (name == 0) return false;
    text.remove_prefix(name + 1);
    if (!text.starts_with('=')) continue;
    text.remove_prefix(1);
    text.remove_prefix(text.starts_with('"') ? quoted_length(text) : token_length(text));
  }
  return text.empty();
}

// Adds a continuation line to the last field, unless that field says how the message is framed.
Check unfold(std::string_view line, Head& head) {
  if (head.fields.empty()) return kBadName;
  const auto id = static_cast<FieldId>(head.fields[head.last_field]);
  if (id == FieldId::kContentLength || id == FieldId::kTransferEncoding ||
      id == FieldId::kConnection || id == FieldId::kProxyConnection) {
    return kBadName;
  }
  const std::string_view more = trim_blanks(line);
  if (more.contains('\r')) return kBareCr;
  if (more.empty()) return {};
  constexpr size_t kValueSizeOffset = 4;
  const std::span size_bytes =
      std::span(head.fields).subspan(head.last_field + kValueSizeOffset, 3);
  uint32_t old_size = 0;
  std::memcpy(&old_size, size_bytes.data(), size_bytes.size());
  const std::string_view added = old_size == 0 ? more : std::string_view(line.begin(), more.end());
  const size_t size = old_size + added.size();
  if (size > Head::kMaxFieldSize) return Fault{"HPE_HEADER_OVERFLOW", "Header overflow"};
  std::memcpy(size_bytes.data(), &size, size_bytes.size());
  head.fields += added;
  return {};
}

}  // namespace

size_t plausible_request_prefix(std::string_view start) {
  if (find_method(start)) return start.size();
  size_t longest = 0;
  for (const std::string_view method : kMethods)
    longest = std::max(longest, common_prefix(start, method));
  return longest;
}

size_t plausible_response_prefix(std::string_view start) {
  return start.starts_with(kProtocol) ? start.size() : common_prefix(start, kProtocol);
}

Check parse_request_line(std::string_view line, Head& head) {
  const std::optional<int> found = find_method(line);
  if (!found) return kBadMethod;
  head.facts.method = *found;
  const std::string_view method = kMethods[*found];
  line.remove_prefix(method.size() + 1);
  const size_t space = line.find(' ');
  const std::string_view target = line.substr(0, space);
  if (!is_valid_target(target, method == "CONNECT"))
    return Fault{"HPE_INVALID_URL", "Invalid characters in url"};
  head.text = target;
  return parse_version(space == std::string_view::npos ? "" : line.substr(space + 1), head.facts);
}

Check parse_status_line(std::string_view line, Head& head) {
  if (const Check fault = parse_version(line.substr(0, kVersionSize), head.facts)) return fault;
  line.remove_prefix(kVersionSize);
  if (!line.starts_with(' ')) return Fault{"HPE_INVALID_VERSION", "Expected space after version"};
  const std::string_view code = line.substr(1, 3);
  if (code.size() < 3 || !std::ranges::all_of(code, is_digit))
    return Fault{"HPE_INVALID_STATUS", "Invalid status code"};
  std::from_chars(code.begin(), code.end(), head.facts.status);
  line.remove_prefix(4);
  if (!line.empty() && (line[0] != ' ' || line.contains('\r')))
    return Fault{"HPE_INVALID_STATUS", "Invalid response status"};
  head.text = line.substr(line.empty() ? 0 : 1);
  return {};
}

Check parse_field_line(std::string_view line, Strictness strictness, bool is_request, Head& head) {
  const bool strict = strictness != Strictness::kInsecure;
  if (!strict && !is_request && line.find_first_of(" \t") == 0) return unfold(line, head);
  // This refuses folded lines too, and space before the colon.
  const std::string_view name = line.substr(0, token_length(line));
  if (name.empty() || !line.substr(name.size()).starts_with(':')) {
    return kBadName;
  }
  const std::string_view value = trim_blanks(line.substr(name.size() + 1));
  if (has_control(value)) {
    if (value.contains('\r')) return kBareCr;
    if (strictness == Strictness::kStrict || (strict && value.contains('\0'))) return kBadValue;
  }
  const FieldId id = find_field(name);
  head.last_field = head.fields.size();
  pack_field(id, name, value, head.fields);

  Head::Facts& facts = head.facts;
  facts.has_host |= id == FieldId::kHost;
  facts.has_expect |= id == FieldId::kExpect;
  facts.has_upgrade |= id == FieldId::kUpgrade && !value.empty();
  if (id == FieldId::kConnection || id == FieldId::kProxyConnection) note_connection(value, facts);
  if (id == FieldId::kContentLength) return note_content_length(value, strict, facts);
  if (id != FieldId::kTransferEncoding) return {};
  // Some parsers take a tab after the last coding for part of its name.
  if (strict && std::string_view(value.end(), line.end()).contains('\t')) return kBadCoding;
  return note_transfer_encoding(value, strict, is_request, facts);
}

std::string_view only_field(const Head& head, std::string_view lower_name) {
  std::optional<std::string_view> found;
  for (std::string_view rest = head.fields; !rest.empty();) {
    uint64_t prefix = 0;
    std::memcpy(&prefix, rest.data(), kPrefixSize);
    const std::string_view name = rest.substr(kPrefixSize, prefix >> 8 & Head::kMaxFieldSize);
    const std::string_view value = rest.substr(kPrefixSize + name.size(), prefix >> 32);
    rest.remove_prefix(kPrefixSize + name.size() + value.size());
    if (!equals_ignoring_case(name, lower_name)) continue;
    if (found) return {};
    found = value;
  }
  return found.value_or("");
}

Check parse_chunk_line(std::string_view line, uint64_t& size) {
  const auto [end, error] = std::from_chars(line.begin(), line.end(), size, 16);
  if (error == std::errc::result_out_of_range)
    return Fault{"HPE_INVALID_CHUNK_SIZE", "Chunk size overflow"};
  const std::string_view rest(end, line.end());
  if (error != std::errc() || (!rest.empty() && rest[0] != ';')) {
    return Fault{"HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size"};
  }
  if (!are_chunk_extensions(rest))
    return Fault{"HPE_STRICT", "Invalid character in chunk extensions"};
  return {};
}

}  // namespace gyre::http
