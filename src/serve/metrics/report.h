#pragma once

// The board, put into words.

#include <deque>
#include <string>

#include "serve/board.h"
#include "serve/protocol.h"

namespace gyre::serve {

using Stalls = std::deque<Stall>;  // The latest first.

// Whether some loop is listening and not stalled.
bool is_ready(const Board& board);

std::string prometheus_text(const Board& board);
std::string status_json(const Board& board, const Stalls& stalls);
std::string status_table(const Board& board, const Stalls& stalls);

}  // namespace gyre::serve
