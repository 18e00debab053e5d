#include "io/process/credentials.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace gyre::io {
namespace {

// Calls one of the get*_r() functions with as much room as it needs.
template <class Value, class Key, class Entry>
std::optional<Value> look_up(int (*find)(Key, Entry*, char*, size_t, Entry**), Key key,
                             auto Entry::* field) {
  std::vector<char> room(1024);
  Entry entry{};
  Entry* found = nullptr;
  while (find(key, &entry, room.data(), room.size(), &found) == ERANGE)
    room.resize(room.size() * 2);
  return found ? std::optional<Value>(found->*field) : std::nullopt;
}

}  // namespace

std::optional<uid_t> find_user(const std::string& name) {
  return look_up<uid_t>(getpwnam_r, name.c_str(), &passwd::pw_uid);
}

std::optional<gid_t> find_group(const std::string& name) {
  return look_up<gid_t>(getgrnam_r, name.c_str(), &group::gr_gid);
}

std::optional<std::string> user_name(uid_t user) {
  return look_up<std::string>(getpwuid_r, user, &passwd::pw_name);
}

std::vector<gid_t> process_groups() {
  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  if (!std::ranges::contains(groups, getegid())) groups.push_back(getegid());
  return groups;
}

}  // namespace gyre::io
