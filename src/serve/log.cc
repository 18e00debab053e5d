#include "serve/log.h"

#include <poll.h>
#include <unistd.h>

#include <climits>
#include <cstdint>
#include <format>

namespace gyre::serve {

void log(std::string_view text) {
  const std::string line = std::format("gyre: {}\n", text.substr(0, PIPE_BUF - 8));
  pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&output, 1, 0) == 1) std::ignore = write(STDERR_FILENO, line.data(), line.size());
}

std::string printable(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); i++) {
    // U+0080 to U+009F are controls too.
    const bool is_c1 = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    const auto byte = static_cast<uint8_t>(text[is_c1 ? ++i : i]);
    if (is_c1 || byte < ' ' || byte == 0x7f) {
      result += std::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

}  // namespace gyre::serve
