#pragma once

namespace gyre::engine {

// Sets the flags in which gyre differs from V8. Only the first call does anything, so call it
// before setting the user's flags, which then win.
void use_default_flags();

}  // namespace gyre::engine
