#pragma once

#include <string>
#include <string_view>

namespace gyre::serve {

// Writes "gyre: ..." and a newline to standard error. It drops the text rather than wait for a
// reader, because whoever calls it is what keeps the server answering.
void log(std::string_view text);

// Writes control characters as \xNN, so that a script's or a client's text stays on its line and
// cannot drive a terminal.
std::string printable(std::string_view text);

}  // namespace gyre::serve
