#include "http_messages.h"

#include <charconv>

#include "fuzz.h"
#include "http/syntax.h"

namespace gyre::fuzz {
namespace {

using http::Parser;
using http::Strictness;
using Fields = std::vector<std::pair<std::string, std::string>>;

struct Message {
  bool operator==(const Message&) const = default;

  std::string start_line;
  Fields fields;
  std::string body;
  Fields trailers;
  bool chunked = false;
  bool keep_alive = false;
  bool complete = false;
};

struct Reading {
  bool operator==(const Reading&) const = default;

  std::vector<Message> messages;
  std::string_view fault;
};

Fields unpack(std::string_view packed) {
  const auto size_at = [&](size_t at) {
    const Bytes bytes = as_bytes(packed).subspan(at);
    return size_t{bytes[0]} | bytes[1] << 8 | bytes[2] << 16;
  };
  Fields fields;
  while (!packed.empty()) {
    const std::string_view name = packed.substr(7, size_at(1));
    const std::string_view value = packed.substr(7 + name.size(), size_at(4));
    GYRE_CHECK(!name.empty() && http::token_length(name) == name.size());
    GYRE_CHECK(!value.contains('\r') && !value.contains('\n'));
    const std::string_view known = http::known_field_names()[as_bytes(packed)[0]];
    GYRE_CHECK(known.empty() || http::equals_ignoring_case(name, known));
    fields.emplace_back(name, value);
    packed.remove_prefix(7 + name.size() + value.size());
  }
  return fields;
}

std::string start_line_of(const http::Head& head, bool is_request) {
  GYRE_CHECK(!head.text.contains('\r') && !head.text.contains('\n'));
  const std::string version =
      "HTTP/" + std::to_string(head.facts.major) + "." + std::to_string(head.facts.minor);
  if (is_request) {
    return std::string(http::kMethods[head.facts.method]) + " " + head.text + " " + version;
  }
  return version + " " + std::to_string(1000 + head.facts.status).substr(1) + " " + head.text;
}

Reading read(const Pieces& pieces, Parser::Options options) {
  Parser parser(options);
  Reading reading;
  const auto note = [&](Parser::Event event) {
    if (event == Parser::Event::kFault) reading.fault = parser.fault().code;
    if (event == Parser::Event::kFault || event == Parser::Event::kNeedMore) return;
    if (event == Parser::Event::kHead) {
      reading.messages.push_back({.start_line = start_line_of(parser.head(), options.is_request),
                                  .fields = unpack(parser.head().fields),
                                  .chunked = parser.head().facts.chunked && parser.in_message(),
                                  .keep_alive = parser.keep_alive()});
    }
    Message& message = reading.messages.back();
    GYRE_CHECK(!message.complete);
    if (event == Parser::Event::kBody) message.body += as_text(parser.body());
    if (event == Parser::Event::kEnd) message.trailers = unpack(parser.head().fields);
    message.complete = !parser.in_message();
  };
  for (Bytes input : pieces) {
    while (!input.empty() && reading.fault.empty()) note(parser.next(input));
    parser.rest();
  }
  if (reading.fault.empty()) note(parser.finish());
  Bytes more = as_bytes("\r\n\r\nGET / HTTP/1.1\r\n\r\n");
  GYRE_CHECK(reading.fault.empty() || parser.next(more) == Parser::Event::kFault);
  return reading;
}

// As a proxy would pass the message on.
std::string write(const Message& message) {
  const auto block = [](const Fields& fields) {
    std::string text;
    for (const auto& [name, value] : fields) text += name + ": " + value + "\r\n";
    return text + "\r\n";
  };
  std::string text = message.start_line + "\r\n" + block(message.fields);
  if (!message.chunked) return text + message.body;
  if (!message.body.empty()) {
    char size[16];
    text.append(size, std::to_chars(size, std::end(size), message.body.size(), 16).ptr);
    text += "\r\n" + message.body + "\r\n";
  }
  return text + "0\r\n" + block(message.trailers);
}

// Whether any two readers must agree on where the message ends.
bool has_one_framing(const Message& message, bool is_request) {
  size_t lengths = 0;
  size_t codings = 0;
  for (const auto& [name, value] : message.fields) {
    codings += http::equals_ignoring_case(name, "transfer-encoding") ? 1 : 0;
    if (!http::equals_ignoring_case(name, "content-length")) continue;
    lengths++;
    if (value.empty() || !std::ranges::all_of(value, http::is_digit)) return false;
    if (is_request && message.complete && std::stoull(value) != message.body.size()) return false;
  }
  if (codings > 0) return lengths == 0 && (message.chunked || !is_request);
  return lengths == 1 || (lengths == 0 && (message.body.empty() || !is_request));
}

}  // namespace

void check_messages(std::string_view input, Parser::Options options) {
  // Each input gets one of the laxer modes and one of the limits, which keeps a run quick.
  Parser::Options lax = options;
  lax.strictness = input.size() % 2 == 0 ? Strictness::kRelaxed : Strictness::kInsecure;
  if (input.size() % 3 == 0) lax.max_head_size = 96;

  const Reading strict = read(whole(input), options);
  GYRE_CHECK(read(cut(input, input.size() < 256 ? 1 : 64), options) == strict);
  GYRE_CHECK(read(cut(input, 24), lax) == read(whole(input), lax));

  for (const Message& message : strict.messages) {
    GYRE_CHECK(has_one_framing(message, options.is_request));
    if (!message.complete) continue;
    GYRE_CHECK(read(whole(write(message)), options) == Reading{{message}});
  }
}

}  // namespace gyre::fuzz
