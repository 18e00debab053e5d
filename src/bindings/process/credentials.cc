// process.getuid() and its kin.

#include "io/process/credentials.h"

#include <grp.h>
#include <unistd.h>

#include <cerrno>

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

int status_of(int result) { return result == 0 ? 0 : -errno; }

template <auto kGet>
uint32_t get_id() {
  return kGet();
}

template <auto kSet>
int set_id(uint32_t id) {
  return status_of(kSet(id));
}

int set_groups(const std::vector<gid_t>& groups) {
  return status_of(setgroups(groups.size(), groups.data()));
}

int init_groups(const std::string& user, gid_t extra) {
  return status_of(initgroups(user.c_str(), extra));
}

constexpr engine::Export kExports[] = {
    engine::function<get_id<getuid>>("getuid()"),
    engine::function<get_id<geteuid>>("geteuid()"),
    engine::function<get_id<getgid>>("getgid()"),
    engine::function<get_id<getegid>>("getegid()"),
    engine::function<io::process_groups>("getgroups()"),
    // This and the next five return 0 or a negative errno.
    engine::function<set_id<setuid>>("setuid(id)"),
    engine::function<set_id<seteuid>>("seteuid(id)"),
    engine::function<set_id<setgid>>("setgid(id)"),
    engine::function<set_id<setegid>>("setegid(id)"),
    engine::function<set_groups>("setgroups(ids)"),
    engine::function<init_groups>("initgroups(user, extraGroup)"),
    engine::function<io::find_user>("findUser(name)"),
    engine::function<io::find_group>("findGroup(name)"),
    engine::function<io::user_name>("userName(id)"),
};
const engine::Binding kBinding("credentials", kExports);

}  // namespace
}  // namespace gyre::bindings
