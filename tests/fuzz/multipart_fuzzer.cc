#include "fuzz.h"
#include "http/multipart.h"

namespace gyre::fuzz {
namespace {

void check_any_body(std::string_view body, std::string_view boundary) {
  const auto parts = http::parse_multipart(body, boundary);
  if (!parts) return;
  const std::string delimiter = "\r\n--" + std::string(boundary);
  const char* previous_end = body.data();
  for (const http::FormPart& part : *parts) {
    GYRE_CHECK(part.content.data() >= previous_end && !part.content.contains(delimiter));
    previous_end = part.content.data() + part.content.size();
    GYRE_CHECK(previous_end <= body.data() + body.size());
  }
  // A form that is cut off anywhere before its last delimiter ends is refused.
  if (parts->empty()) return;
  const size_t end = previous_end - body.data() + delimiter.size() + 1;
  GYRE_CHECK(!http::parse_multipart(body.substr(0, end), boundary));
}

// Whatever a file holds comes back, and no part of it becomes another field.
void check_round_trip(std::string_view content) {
  if (content.contains("--edge")) return;
  const std::string body =
      "--edge\r\nContent-Disposition: form-data; name=\"a\"; filename=\"b\"\r\n\r\n" +
      std::string(content) + "\r\n--edge--\r\n";
  const auto parts = http::parse_multipart(body, "edge");
  GYRE_CHECK(parts && parts->size() == 1);
  const http::FormPart& part = parts->front();
  GYRE_CHECK(part.name == "a" && part.filename == "b" && part.content == content);
}

// The first line is the boundary.
void check(std::string_view input) {
  check_round_trip(input);
  const std::string_view boundary = take_line(input);
  check_any_body(input, boundary);
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
