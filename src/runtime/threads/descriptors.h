#pragma once

// Descriptors that scripts hold as plain numbers. A worker's are closed when it ends. A binding
// takes part by returning an OpenedFd or accepting a ReleasedFd.

#include <sys/types.h>

#include <map>

#include "base/fd.h"
#include "runtime/realm.h"

namespace gyre::runtime {

// Closed if it never reaches JavaScript.
struct OpenedFd {
  Fd fd;
};

// One that the script is giving up.
struct ReleasedFd {
  int number;
};

class ScriptDescriptors {
 public:
  using Warn = CallbackOf<std::string>;

  ~ScriptDescriptors();

  // Until this is called nothing is kept. `warn` gets a message about each mistake.
  void start(Warn warn) { warn_ = std::move(warn); }
  static void opened(v8::Isolate* isolate, int fd);
  static void released(v8::Isolate* isolate, int fd);

 private:
  // A socket may adopt and close a number, which another thread's file then gets.
  using Identity = std::pair<dev_t, ino_t>;
  static Identity identify(int fd);

  Warn warn_;
  std::map<int, Identity> open_;
};

}  // namespace gyre::runtime

namespace gyre::engine {

template <>
struct ToJs<runtime::OpenedFd> {
  static constexpr auto kType = "number";

  static MaybeValue convert(v8::Isolate* isolate, runtime::OpenedFd opened) {
    runtime::ScriptDescriptors::opened(isolate, opened.fd.get());
    return to_js(isolate, opened.fd.release());
  }
};

template <>
struct FromJs<runtime::ReleasedFd> {
  static constexpr auto kType = "number";

  static std::optional<runtime::ReleasedFd> convert(v8::Isolate* isolate, Value value) {
    const std::optional<int> fd = from_js<int>(isolate, value);
    if (!fd) return std::nullopt;
    runtime::ScriptDescriptors::released(isolate, *fd);
    return runtime::ReleasedFd{*fd};
  }
};

}  // namespace gyre::engine
