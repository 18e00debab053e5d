#pragma once

// The lines of a message's head, and what they say about its framing (RFC 9112).

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gyre::http {

// Why a message is refused. The codes are the ones that Node's errors have.
struct Fault {
  std::string_view code;
  std::string_view reason;
};
using Check = std::optional<Fault>;  // Nothing if all is well.

constexpr Fault kBadMethod{"HPE_INVALID_METHOD", "Invalid method encountered"};
constexpr Fault kBadProtocol{"HPE_INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/"};

enum class Strictness {
  kStrict,
  kRelaxed,   // Field values may hold control characters other than NUL, CR and LF.
  kInsecure,  // Also bare LF, and framing that two parsers could read differently.
  kLast = kInsecure,
};

struct Head {
  // Each field is packed as its FieldId, the sizes of its name and value in three bytes each, low
  // byte first, and then the name and value. JavaScript takes this as one string and unpacks it if
  // asked.
  static constexpr size_t kMaxFieldSize = (1 << 24) - 1;
  std::string fields;
  size_t last_field = 0;  // Where it starts in `fields`.
  std::string text;       // A request's target, or a response's reason.

  struct Facts {
    int method = 0;  // A place in kMethods.
    int status = 0;
    int major = 0;
    int minor = 0;
    std::optional<uint64_t> content_length;
    bool has_transfer_encoding = false;
    bool chunked = false;  // As the last coding.
    bool has_host = false;
    bool has_expect = false;
    bool has_upgrade = false;
    bool connection_close = false;
    bool connection_keep_alive = false;
    bool connection_upgrade = false;
  } facts;
};

// How many of the first characters could begin a start line. Checking a line before it is whole
// refuses another protocol, such as TLS, at once.
size_t plausible_request_prefix(std::string_view start);
size_t plausible_response_prefix(std::string_view start);

// Lines come without their CRLF.
Check parse_request_line(std::string_view line, Head& head);
Check parse_status_line(std::string_view line, Head& head);
Check parse_field_line(std::string_view line, Strictness strictness, bool is_request, Head& head);
Check parse_chunk_line(std::string_view line, uint64_t& size);

// The value of a field. It is empty unless the head has exactly one of this name.
std::string_view only_field(const Head& head, std::string_view lower_name);

}  // namespace gyre::http
