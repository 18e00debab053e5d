// The text that operating a server brings in: commands and their answers, the list of sockets, the
// application's metrics, routes, and whatever goes into a report.

#include <simdjson.h>

#include <climits>

#include "fuzz.h"
#include "serve/control/command.h"
#include "serve/control/socket.h"
#include "serve/log.h"
#include "serve/metrics/application.h"
#include "serve/metrics/blocked_stacks.h"
#include "serve/routes/shape.h"

namespace gyre::fuzz {
namespace {

using namespace serve;

bool is_json(const std::string& text) {
  static simdjson::dom::parser parser;
  return parser.parse(text).error() == simdjson::SUCCESS;
}

void check_command(std::string_view line) {
  const Result<Command> command = parse_command(line);
  if (!command) {
    GYRE_CHECK(printable(command.error().message) == command.error().message);
    return;
  }
  const bool is_count = command->verb == Command::Verb::kScale;
  GYRE_CHECK(command->number >= is_count && command->number < kMostLoops + is_count);
  GYRE_CHECK((command->duration >= 100) == (command->verb == Command::Verb::kProfile));
  GYRE_CHECK(command->duration <= 300'000);
}

// An answer comes back as it was, and no part of one passes for a success.
void check_answer(std::string_view input) {
  const std::string text(input);
  const std::string encoded = encode_answer(text);
  GYRE_CHECK(decode_answer(encoded) == text);
  GYRE_CHECK(decode_answer(encode_answer(fail("", text))).error().message == text);
  GYRE_CHECK(text.empty() || !decode_answer(encoded.substr(0, text.size())));
  GYRE_CHECK(!decode_answer(input) || input.starts_with("ok "));
}

void check_sockets(std::string_view input) {
  for (const ControlName& name : find_control_names(input)) {
    GYRE_CHECK(input.contains('@' + name.text()) && name.pid > 0);
    GYRE_CHECK(name.address().text() == '\0' + name.text());
  }
}

// Whatever is published, every line that is served is valid.
void check_metrics(std::string_view input) {
  ApplicationMetrics metrics;
  metrics.update(1, 0, input);
  metrics.update(2, 1, input.substr(input.size() / 2));
  metrics.on_end(1);
  metrics.update(3, 0, input);
  std::string text = metrics.text();
  // A second reading would rename gyre's own label, which could then clash.
  for (size_t at = 0; (at = text.find("loop=\"", at)) != std::string::npos; at += 2)
    text.insert(at, "_");
  const std::string bad = parse_exposition(text, 0).first_bad_line;
  // A sum may overflow.
  GYRE_CHECK(bad.empty() || bad.ends_with("Inf") || bad.ends_with("NaN"));
}

void check_json(std::string_view input) {
  set_log_format(LogFormat::kJson);
  const std::string report = format_report(input, {"stall", 0, 1});
  GYRE_CHECK(is_json(report) && report.size() <= PIPE_BUF &&
             report.find('\n') == report.size() - 1);
  BlockedStacks stacks;
  stacks.add(1, input);
  stacks.forget_before(1);
  GYRE_CHECK(is_json(stacks.json(0, 1)));
}

// A request is among its own route's, and no text that is shown of it has its query.
void check_route(std::string_view input) {
  if (const auto pattern = parse_route_pattern(input))
    GYRE_CHECK(pattern->matches(shape_of_request(' ' + std::string(input) + ' ').value()) ||
               !input.starts_with('/'));
  const std::optional<RouteShape> shape = shape_of_request(input);
  if (!shape) return;
  const RoutePattern own{*shape};
  GYRE_CHECK(own.matches(*shape) && shape->count <= RouteShape::kMostParts);
  GYRE_CHECK(!describe_route(own, "GET", input).contains('?'));
}

void check(std::string_view input) {
  check_command(input);
  check_answer(input);
  check_sockets(input);
  check_metrics(input);
  check_json(input);
  check_route(input);
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
