#include "modules/url.h"

#include <charconv>

#include "base/c_pointer.h"

extern "C" {
struct ada_string {
  const char* data;
  size_t length;
};
void* ada_parse(const char*, size_t);
void* ada_parse_with_base(const char*, size_t, const char*, size_t);
bool ada_is_valid(void*);
ada_string ada_get_href(void*);
void ada_free(void*);
}

namespace gyre::modules {

std::optional<std::string> join_url(std::string_view reference, std::string_view base) {
  const CPointer<void, ada_free> url(
      base.empty()
          ? ada_parse(reference.data(), reference.size())
          : ada_parse_with_base(reference.data(), reference.size(), base.data(), base.size()));
  if (!ada_is_valid(url.get())) return std::nullopt;
  const ada_string href = ada_get_href(url.get());
  return std::string(href.data, href.length);
}

std::string path_to_url(std::string_view path) {
  constexpr std::string_view kEscaped = "\"#%<>?[\\]^`{|}~";
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string url = "file://";
  for (const unsigned char byte : path) {
    if (byte <= ' ' || byte >= 0x7f || kEscaped.contains(static_cast<char>(byte))) {
      url.append({'%', kHex[byte >> 4], kHex[byte & 15]});
    } else {
      url += static_cast<char>(byte);
    }
  }
  return url;
}

Result<std::string> url_to_path(std::string_view url) {
  constexpr std::string_view kStart = "file:///";
  if (!url.starts_with("file:")) {
    return fail_type("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  }
  if (!url.starts_with(kStart)) {
    return fail_type("ERR_INVALID_FILE_URL_HOST",
                     "File URL host must be \"localhost\" or empty on linux");
  }
  return percent_decode(url.substr(0, url.find_first_of("?#")).substr(kStart.size() - 1));
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); i++) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

}  // namespace gyre::modules
