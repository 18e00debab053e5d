#include "http/h2/message.h"

#include <nghttp2/nghttp2.h>

#include <charconv>

#include "base/bytes.h"
#include "http/syntax.h"

namespace gyre::http::h2 {
namespace {

using namespace std::literals;
using Verdict = FieldChecker::Verdict;

// Applies one of nghttp2's tests of characters.
bool passes(int (*test)(const uint8_t*, size_t), std::string_view text) {
  return test(as_bytes(text).data(), text.size()) != 0;
}

std::optional<uint64_t> parse_decimal(std::string_view text) {
  uint64_t number = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  if (error != std::errc() || stop != end || number > INT64_MAX) return std::nullopt;
  return number;
}

bool is_scheme(std::string_view text) {
  return is_letter(text.front()) && std::ranges::all_of(text, [](char c) {
           return is_letter(c) || is_digit(c) || "+-."sv.contains(c);
         });
}

// Section 8.2.1 makes these malformed, since they could split a field in HTTP/1. Any other name
// that is not a token, or value with a control character, costs only its own field.
bool is_forbidden_name(std::string_view name) {
  return name.empty() || !is_visible(name) ||
         std::ranges::any_of(name, [](char c) { return c == ':' || (c >= 'A' && c <= 'Z'); });
}

bool is_forbidden_value(std::string_view value) {
  return value.find_first_of("\0\r\n"sv) != std::string_view::npos;
}

bool is_connection_specific(std::string_view name) {
  return name == "connection" || name == "keep-alive" || name == "proxy-connection" ||
         name == "transfer-encoding" || name == "upgrade";
}

Verdict keep_if(bool valid) { return valid ? Verdict::kKeep : Verdict::kMalformed; }

}  // namespace

Method method_named(std::string_view name) {
  if (name == "GET") return Method::kGet;
  if (name == "HEAD") return Method::kHead;
  if (name == "OPTIONS") return Method::kOptions;
  return name == "CONNECT" ? Method::kConnect : Method::kOther;
}

Verdict FieldChecker::add(std::string_view name, std::string_view value) {
  if (!name.starts_with(':')) {
    past_pseudo_ = true;
    return add_regular(name, value);
  }
  if (past_pseudo_ || value.empty()) return Verdict::kMalformed;
  if (is_request()) return keep_if(add_request_pseudo(name, value));
  return keep_if(kind_ == BlockKind::kResponse && name == ":status" && add_status(value));
}

bool FieldChecker::add_request_pseudo(std::string_view name, std::string_view value) {
  if (name == ":method") {
    method_ = method_named(value);
    return is_first(kMethod) && passes(nghttp2_check_method, value);
  }
  if (name == ":path") {
    path_is_absolute_ = value.starts_with('/');
    path_is_asterisk_ = value == "*";
    return is_first(kPath) && passes(nghttp2_check_path, value);
  }
  if (name == ":scheme") {
    is_web_scheme_ = equals_ignoring_case(value, "https") || equals_ignoring_case(value, "http");
    return is_first(kScheme) && is_scheme(value);
  }
  if (name == ":authority") return add_authority(kAuthority, value);
  return name == ":protocol" && rules_.extended_connect && is_first(kProtocol) &&
         passes(nghttp2_check_header_value_rfc9113, value);
}

bool FieldChecker::add_status(std::string_view value) {
  if (value.size() != 3 || !is_first(kStatus)) return false;
  status_ = static_cast<int>(parse_decimal(value).value_or(0));
  return status_ >= 100 && status_ != 101;
}

bool FieldChecker::add_authority(Single field, std::string_view value) {
  has_userinfo_ |= value.contains('@');
  return is_first(field) && !value.empty() && passes(nghttp2_check_authority, value);
}

Verdict FieldChecker::add_regular(std::string_view name, std::string_view value) {
  if (name == "content-length") return add_content_length(value);
  if (name == "te") return keep_if(equals_ignoring_case(value, "trailers"));
  if (name == "host" && kind_ != BlockKind::kResponse) {
    return keep_if(is_request() && add_authority(kHost, value));
  }
  if (is_connection_specific(name)) return Verdict::kMalformed;
  const auto check_value =
      rules_.strict_whitespace ? nghttp2_check_header_value_rfc9113 : nghttp2_check_header_value;
  if (passes(nghttp2_check_header_name, name) && passes(check_value, value)) return Verdict::kKeep;
  return is_forbidden_name(name) || is_forbidden_value(value) ? Verdict::kMalformed
                                                              : Verdict::kDrop;
}

Verdict FieldChecker::add_content_length(std::string_view value) {
  if (kind_ == BlockKind::kTrailers || is_informational()) return Verdict::kMalformed;
  // RFC 9110, section 9.3.6.
  if (kind_ == BlockKind::kResponse && opens_tunnel()) return Verdict::kDrop;
  if (content_length_) return Verdict::kMalformed;
  content_length_ = parse_decimal(value);
  // A 204 must have none, but many servers send a zero.
  if (status_ == 204) return value == "0" ? Verdict::kDrop : Verdict::kMalformed;
  return keep_if(content_length_.has_value());
}

bool FieldChecker::is_first(Single field) { return !(std::exchange(seen_, seen_ | field) & field); }

bool FieldChecker::is_complete() const {
  switch (kind_) {
    case BlockKind::kRequest:
      return has_valid_target();
    case BlockKind::kPromise:
      return (method_ == Method::kGet || method_ == Method::kHead) &&
             content_length_.value_or(0) == 0 && has_valid_target();
    case BlockKind::kResponse:
      return has(kStatus);
    default:
      return true;
  }
}

bool FieldChecker::has_valid_target() const {
  if (has(kProtocol)) {
    if (method_ != Method::kConnect || !has(kAuthority)) return false;
  } else if (method_ == Method::kConnect) {
    return has(kAuthority) && !has(kScheme) && !has(kPath) && !has_userinfo_;
  }
  if (!has(kMethod | kScheme | kPath) || !(has(kAuthority) || has(kHost))) return false;
  if (!is_web_scheme_) return true;
  return !has_userinfo_ &&
         (path_is_absolute_ || (path_is_asterisk_ && method_ == Method::kOptions));
}

bool FieldChecker::opens_tunnel() const {
  return method_ == Method::kConnect && (kind_ == BlockKind::kRequest || status_ / 100 == 2);
}

std::optional<uint64_t> FieldChecker::body_size() const {
  const bool has_no_body = kind_ == BlockKind::kResponse &&
                           (method_ == Method::kHead || status_ == 204 || status_ == 304);
  if (has_no_body) return 0;
  return opens_tunnel() ? std::nullopt : content_length_;
}

bool IncomingMessage::accept_block(const FieldChecker& block, bool ends_stream) {
  if (!block.is_complete()) return false;
  if (block.kind() == BlockKind::kTrailers) return ends_stream && !is_tunnel_ && accept_end();
  if (block.is_informational()) return !ends_stream;
  method_ = block.method();
  if (block.kind() == BlockKind::kPromise) {
    next_ = BlockKind::kResponse;
    return true;
  }
  next_ = BlockKind::kTrailers;
  is_tunnel_ = block.opens_tunnel();
  left_ = block.body_size();
  return !ends_stream || accept_end();
}

bool IncomingMessage::accept_data(size_t size) {
  if (next_ != BlockKind::kTrailers || size > left_.value_or(size)) return false;
  if (left_) *left_ -= size;
  return true;
}

}  // namespace gyre::http::h2
