#pragma once

// A server's state as Prometheus text, as JSON and as text for a terminal.

#include <string>

#include "serve/metrics/monitor.h"

namespace gyre::serve {

std::string prometheus_text(const Monitor& monitor);
std::string status_json(const Monitor& monitor);
std::string status_table(const Monitor& monitor);

}  // namespace gyre::serve
