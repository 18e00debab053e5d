// The formats that only fetch reads.

#include "engine/binding.h"
#include "http/multipart.h"
#include "text/data_url.h"
#include "text/percent.h"

namespace gyre::bindings {
namespace {

// The name, the file name, the content type, whether it is base64, and where the content lies.
using Part = std::tuple<std::string, std::optional<std::string>, std::optional<std::string>, bool,
                        size_t, size_t>;

// A string says why the body is not a form.
std::variant<std::vector<Part>, std::string_view> parse_multipart(Bytes body,
                                                                  std::string_view boundary) {
  const std::string_view text = as_text(body);
  auto parsed = http::parse_multipart(text, boundary);
  if (!parsed) return parsed.error();
  std::vector<Part> parts;
  for (http::FormPart& part : *parsed) {
    if (part.filename && part.filename_is_encoded)
      part.filename = std::string(text::percent_decode(*part.filename, false).text());
    const size_t start = part.content.data() - text.data();
    parts.emplace_back(std::move(part.name), std::move(part.filename), part.content_type,
                       part.is_base64, start, start + part.content.size());
  }
  return parts;
}

std::optional<std::pair<std::string, ByteBuffer>> parse_data_url(std::string_view href) {
  std::optional<text::DataUrl> url = text::parse_data_url(href);
  if (!url) return std::nullopt;
  return std::pair(std::move(url->type), std::move(url->body));
}

constexpr engine::Export kExports[] = {
    engine::function<parse_multipart>("parseMultipart"),
    engine::function<parse_data_url>("parseDataUrl"),
};
const engine::Binding kBinding("fetch", kExports);

}  // namespace
}  // namespace gyre::bindings
