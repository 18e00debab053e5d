#pragma once

// Reads a whole multipart/form-data body (RFC 7578).

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gyre::http {

struct FormPart {
  std::string name;
  std::optional<std::string> filename;
  // The name came as `filename*` (RFC 8187), and is still percent-encoded.
  bool filename_is_encoded = false;
  std::optional<std::string_view> content_type;
  bool is_base64 = false;
  std::string_view content;
};

// The views point into `body`. The error says what is wrong, such as a missing last delimiter.
std::expected<std::vector<FormPart>, std::string_view> parse_multipart(std::string_view body,
                                                                       std::string_view boundary);

}  // namespace gyre::http
