#pragma once

// What makes an HTTP/2 message well formed (RFC 9113, section 8). nghttp2 has such checks too, but
// ends the whole session when one fails.

#include <cstdint>
#include <optional>
#include <string_view>

namespace gyre::http::h2 {

enum class Method : uint8_t { kOther, kGet, kHead, kOptions, kConnect };
Method method_named(std::string_view name);

enum class BlockKind : uint8_t { kRequest, kPromise, kResponse, kTrailers };

// Checks one header block, a field at a time.
class FieldChecker {
 public:
  enum class Verdict { kKeep, kDrop, kMalformed };

  struct Rules {
    bool strict_whitespace = true;
    bool extended_connect = false;  // SETTINGS_ENABLE_CONNECT_PROTOCOL has been sent.
  };

  FieldChecker() = default;
  // `method` is that of the request, for a response.
  FieldChecker(BlockKind kind, Method method, Rules rules)
      : kind_(kind), method_(method), rules_(rules) {}

  Verdict add(std::string_view name, std::string_view value);
  // Whether the fields that were added make a whole block of its kind.
  bool is_complete() const;

  BlockKind kind() const { return kind_; }
  Method method() const { return method_; }
  bool is_informational() const { return kind_ == BlockKind::kResponse && status_ < 200; }
  bool opens_tunnel() const;
  // How many bytes of DATA must follow, if the block says.
  std::optional<uint64_t> body_size() const;

 private:
  // The fields that may come only once.
  enum Single : uint8_t {
    kMethod = 1,
    kScheme = 2,
    kAuthority = 4,
    kPath = 8,
    kProtocol = 16,
    kStatus = 32,
    kHost = 64,
  };

  bool add_request_pseudo(std::string_view name, std::string_view value);
  bool add_status(std::string_view value);
  Verdict add_regular(std::string_view name, std::string_view value);
  Verdict add_content_length(std::string_view value);
  bool add_authority(Single field, std::string_view value);
  bool is_first(Single field);
  bool has(int fields) const { return (seen_ & fields) == fields; }
  bool is_request() const { return kind_ == BlockKind::kRequest || kind_ == BlockKind::kPromise; }
  bool has_valid_target() const;

  BlockKind kind_ = BlockKind::kRequest;
  Method method_ = Method::kOther;
  Rules rules_;
  uint8_t seen_ = 0;
  bool past_pseudo_ = false;
  bool is_web_scheme_ = false;  // http or https.
  bool has_userinfo_ = false;
  bool path_is_absolute_ = false;
  bool path_is_asterisk_ = false;
  int status_ = 0;
  std::optional<uint64_t> content_length_;
};

// Follows the frames that the peer sends on one stream. Each `accept` says whether the message is
// still well formed.
class IncomingMessage {
 public:
  static IncomingMessage request() { return {BlockKind::kRequest, Method::kOther}; }
  static IncomingMessage promise() { return {BlockKind::kPromise, Method::kOther}; }
  static IncomingMessage response_to(Method method) { return {BlockKind::kResponse, method}; }

  FieldChecker begin_block(FieldChecker::Rules rules) const { return {next_, method_, rules}; }
  bool accept_block(const FieldChecker& block, bool ends_stream);
  bool accept_data(size_t size);
  bool accept_end() const { return next_ == BlockKind::kTrailers && left_.value_or(0) == 0; }

 private:
  IncomingMessage(BlockKind first, Method method) : next_(first), method_(method) {}

  BlockKind next_;  // kTrailers while the body comes.
  Method method_;
  bool is_tunnel_ = false;
  std::optional<uint64_t> left_;
};

}  // namespace gyre::http::h2
