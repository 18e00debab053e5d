#pragma once

#include <optional>
#include <utility>

namespace gyre::io {

// Columns and rows.
std::optional<std::pair<int, int>> terminal_size(int fd);

// In raw mode, keys arrive one by one, with no echo and no signals. Returns 0 or a negative errno.
// One terminal at a time is raw.
int set_raw_mode(int fd, bool raw);
// Ends raw mode, if it is on. A signal handler may call this.
void restore_terminal();

}  // namespace gyre::io
