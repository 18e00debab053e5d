#include "serve/control/command.h"

#include <cmath>

#include "serve/log.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

constexpr double kDefaultProfileSeconds = 10;
constexpr double kShortestProfileSeconds = 0.1;
constexpr double kLongestProfileSeconds = 300;

Failure refuse(std::string_view verb, const std::string& wanted, std::string_view given) {
  const std::string got = given.empty() ? "" : ". Got: " + printable(given);
  return fail("", std::string(verb) + " takes " + wanted + got);
}

Result<int> parse_loop(std::string_view verb, std::string_view word) {
  if (const auto loop = parse_number(word, 0, kMostLoops - 1)) return *loop;
  return refuse(verb, "the number of a loop, as status shows it", word);
}

}  // namespace

Result<Command> parse_command(std::string_view line) {
  using enum Command::Verb;
  if (line.size() > kLongestCommand) return fail("", "the command is too long");
  const std::string_view verb = take_until(line, ' ');
  if (verb == "status") {
    if (line.empty() || line == "--json") return Command{line.empty() ? kStatus : kStatusJson};
    return refuse(verb, "only --json", line);
  }
  if (verb == "reload") {
    if (line.empty()) return Command{kReload};
    return refuse(verb, "nothing more", line);
  }
  if (verb == "scale") {
    if (const auto count = parse_number(line, 1, kMostLoops)) return Command{kScale, *count};
    return refuse(verb, "a count of loops, from 1 to " + std::to_string(kMostLoops), line);
  }
  if (verb == "restart") return Command{kRestart, GYRE_TRY(parse_loop(verb, line))};
  if (verb == "profile") {
    const int loop = GYRE_TRY(parse_loop(verb, take_until(line, ' ')));
    const std::optional<double> seconds =
        line.empty() ? kDefaultProfileSeconds
                     : parse_number(line, kShortestProfileSeconds, kLongestProfileSeconds);
    if (seconds) return Command{kProfile, loop, std::llround(*seconds * 1000)};
    return refuse(verb, "a loop and a number of seconds, from 0.1 to 300", line);
  }
  return fail("", "there is no command '" + printable(verb) + "'");
}

std::string encode_answer(const Result<std::string>& answer) {
  const std::string& body = answer ? *answer : answer.error().message;
  return (answer ? "ok " : "failed ") + std::to_string(body.size()) + '\n' + body;
}

Result<std::string> decode_answer(std::string_view bytes) {
  std::string_view head = take_until(bytes, '\n');
  const std::string_view outcome = take_until(head, ' ');
  if (parse_number<size_t>(head) == bytes.size()) {
    if (outcome == "ok") return std::string(bytes);
    if (outcome == "failed") return fail("", std::string(bytes));
  }
  return fail("", "the server closed the connection without an answer");
}

}  // namespace gyre::serve
