#pragma once

#include <string>

#include "serve/settings.h"

namespace gyre::serve {

// What an operator is shown of a route that blocks.
struct SlowRoute {
  std::string text;  // Printable ASCII, such as "GET /customers/:id/report".
  bool is_named = false;
  bool is_confined = false;
  Millis usual_block = 0;
  uint64_t requests = 0;
  uint64_t blocks = 0;
};

}  // namespace gyre::serve
