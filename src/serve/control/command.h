#pragma once

// What goes over the control socket. A client sends one line, a command as its user typed it. The
// server answers "ok SIZE" or "failed SIZE", a newline, and that many bytes.

#include <string>

#include "base/result.h"
#include "serve/settings.h"

namespace gyre::serve {

constexpr size_t kLongestCommand = 256;

struct Command {
  enum class Verb { kStatus, kStatusJson, kReload, kScale, kRestart, kProfile };

  Verb verb = Verb::kStatus;
  int number = 0;       // A count of loops, or one loop's index.
  Millis duration = 0;  // Of a profile.
};

// `line` has words with one space between them. An error's message is for the user.
Result<Command> parse_command(std::string_view line);

std::string encode_answer(const Result<std::string>& answer);
// An answer that is malformed or cut short is a failure too.
Result<std::string> decode_answer(std::string_view bytes);

}  // namespace gyre::serve
