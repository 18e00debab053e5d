#include "fuzz.h"
#include "text/env_file.h"

namespace gyre::fuzz {
namespace {

void check(std::string_view input) {
  const auto pairs = text::parse_env_file(input);
  for (const auto& [name, value] : pairs) {
    GYRE_CHECK(!name.empty() && name.find_first_of("=\r\n") == std::string::npos);
    GYRE_CHECK(!value.contains('\r'));
  }

  // How an editor saves the file changes nothing.
  if (!input.contains('\r') && !input.starts_with("\xef\xbb\xbf")) {
    GYRE_CHECK(text::parse_env_file(std::string(input) + "\n") == pairs);
    for (const std::string_view line_end : {"\r\n", "\r"}) {
      std::string saved = "\xef\xbb\xbf";
      for (const char& c : input) saved += c == '\n' ? line_end : std::string_view(&c, 1);
      GYRE_CHECK(text::parse_env_file(saved) == pairs);
    }
  }

  // Quotes keep any value whole, and no part of it becomes another variable.
  if (!input.contains('\r') && !input.contains('\'')) {
    const decltype(pairs) expected{{"A", std::string(input)}, {"B", "b"}};
    GYRE_CHECK(text::parse_env_file("A='" + std::string(input) + "'\nB=b") == expected);
  }
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
