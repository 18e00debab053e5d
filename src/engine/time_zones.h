#pragma once

namespace gyre::engine {

// Gives ICU the zones that the build made from tzdata. It must come before any other use of ICU.
void use_current_time_zones();

}  // namespace gyre::engine
