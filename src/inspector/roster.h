#pragma once

// The process's targets, and the sessions that want to hear of each new worker.

#include <vector>

#include "inspector/target.h"

namespace gyre::inspector::roster {

using Targets = std::vector<std::shared_ptr<Target>>;

// Returns whether a worker must wait for a debugger before it runs.
bool add(const std::shared_ptr<Target>& target);
void remove(const Target& target);

// Null before the main thread has started its program.
std::shared_ptr<Target> main_target();
Targets workers();

// From now on, this session of the main thread is told of workers. Returns those that there are.
Targets watch(int session, bool holds_new_workers);
void unwatch(int session);
// Whether any session wants new workers to wait.
bool holds_new_workers();

}  // namespace gyre::inspector::roster
