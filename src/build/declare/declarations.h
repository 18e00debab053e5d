#pragma once

#include <map>
#include <string>

#include "comments.h"

namespace gyre::declare {

// The text of every file of lib/native, by name, for the bindings that are linked in. Throws a
// std::runtime_error that names the row if a label does not fit its C++.
std::map<std::string, std::string> declarations(const Comments& comments);

}  // namespace gyre::declare
