#pragma once

// The users and groups that the process acts as.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace gyre::io {

std::optional<uid_t> find_user(const std::string& name);
std::optional<gid_t> find_group(const std::string& name);
std::optional<std::string> user_name(uid_t user);

// The effective group is always among them.
std::vector<gid_t> process_groups();

}  // namespace gyre::io
