// What only fetch needs.

#include "connection/message_reader.h"
#include "engine/binding.h"
#include "http/multipart.h"
#include "text/data_url.h"
#include "text/percent.h"

namespace gyre::bindings {
namespace {

using Part = std::tuple<std::string, std::optional<std::string>, std::optional<std::string>, bool,
                        size_t, size_t>;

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
    engine::type<Part>("Part[name, filename, contentType, isBase64, start, end]"),
    // A string says why the body is not a form.
    engine::function<parse_multipart>("parseMultipart(body, boundary)"),
    // The MIME type as it was written, and the body.
    engine::function<parse_data_url>("parseDataUrl(href) -> [type, body]"),
    // Makes an HTTP/1 reader give the chunks of a body that arrive together as one.
    engine::function<&connection::MessageReader::join_chunks>("joinChunks(reader)"),
};
const engine::Binding kBinding("fetch", kExports);

}  // namespace
}  // namespace gyre::bindings
