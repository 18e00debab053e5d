#pragma once

#include "base/result.h"
#include "inspector/server/endpoint.h"
#include "runtime/launch.h"

namespace gyre::inspector {

// Where the flags say to listen. An error's message is a line for the user.
Result<Endpoint> endpoint_from_flags(const runtime::Launch& launch);
// Whether --inspect-publish-uid lets the URL be told by "stderr", or by "http".
bool publishes_by(const runtime::Launch& launch, std::string_view way);
bool has_flag(const runtime::Launch& launch, std::string_view name);

}  // namespace gyre::inspector
