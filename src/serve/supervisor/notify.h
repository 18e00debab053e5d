#pragma once

#include <string_view>

namespace gyre::serve {

// Tells the service manager, if there is one, a state of sd_notify(3) such as "READY=1".
void notify_manager(std::string_view state);

}  // namespace gyre::serve
