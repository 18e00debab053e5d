#include "fuzz.h"
#include "text/data_url.h"
#include "text/encoding.h"

namespace gyre::fuzz {
namespace {

std::string spell(std::string_view bytes, text::Encoding encoding) {
  const text::Decoded spelled = text::from_bytes(as_bytes(bytes), encoding);
  return std::string(std::get<std::string_view>(spelled.chars));
}

void check(std::string_view input) {
  if (const auto url = text::parse_data_url(input)) {
    GYRE_CHECK(url->type.find_first_of(",#") == std::string::npos);
    GYRE_CHECK(url->body.size() < input.size());
    const auto with_fragment = text::parse_data_url(std::string(input) + "#a,b");
    GYRE_CHECK(with_fragment && with_fragment->body.text() == url->body.text());
  }

  // Any bytes come back, from either spelling.
  const std::string hex = spell(input, text::Encoding::kHex);
  std::string escaped = "data:a/b,";
  for (size_t at = 0; at < hex.size(); at += 2) escaped += "%" + hex.substr(at, 2);
  for (const std::string& href :
       {escaped, "data:a/b;base64," + spell(input, text::Encoding::kBase64)}) {
    const auto url = text::parse_data_url(href);
    GYRE_CHECK(url && url->type == "a/b" && url->body.text() == input);
  }
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
