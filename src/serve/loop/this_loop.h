#pragma once

// For code that has no Membership at hand. Any thread may call these, with or without a flag for
// serving under load.

#include <cstdint>
#include <optional>

namespace gyre::serve {

// While the main thread is paused, other loops take its connections as they would in a stall, but
// no limit on time counts against it.
void set_paused_in_debugger(bool paused);
// Nothing with no supervisor.
std::optional<int> this_loop_index();
// Its equal share of the container's memory, in bytes.
std::optional<uint64_t> this_loop_memory();
// A worker thread listens, or a UDP socket has bound a port of its choice. That ends the start too.
void note_unwatched_server();
// With its children.
void kill_this_loop();

}  // namespace gyre::serve
