#pragma once

#include "serve/metrics/monitor.h"
#include "serve/request_server.h"

namespace gyre::serve {

// Answers on the --metrics port, and starts the monitor's history for the page.
Result<std::unique_ptr<RequestServer>> open_metrics_port(io::Loop& loop, const io::Address& address,
                                                         Monitor& monitor);

}  // namespace gyre::serve
