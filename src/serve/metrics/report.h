#pragma once

// The LoopTable as Prometheus text, as JSON and as text for a terminal.

#include <deque>
#include <string>

#include "serve/loop_table.h"
#include "serve/protocol.h"

namespace gyre::serve {

using Stalls = std::deque<Stall>;  // The latest first.

// Whether some loop is listening and not stalled.
bool is_ready(const LoopTable& table);

std::string prometheus_text(const LoopTable& table);
std::string status_json(const LoopTable& table, const Stalls& stalls);
std::string status_table(const LoopTable& table, const Stalls& stalls);

}  // namespace gyre::serve
