#include "runtime/threads/descriptors.h"

#include <sys/stat.h>

#include "engine/sealed_catch.h"

namespace gyre::runtime {
namespace {

// At once, or a worker that is about to end would never say it. It only queues a tick.
void warn(Realm& realm, const ScriptDescriptors::Warn& listener, int fd, const char* problem) {
  v8::Isolate* isolate = realm.isolate();
  engine::Value message =
      engine::new_name(isolate, "File descriptor " + std::to_string(fd) + problem);
  const engine::SealedCatch ignored(isolate);
  std::ignore =
      listener.function(isolate)->Call(realm.context(), v8::Undefined(isolate), 1, &message);
}

}  // namespace

ScriptDescriptors::~ScriptDescriptors() {
  for (const auto& [number, identity] : open_) {
    if (identify(number) == identity) const Fd closed(number);
  }
}

ScriptDescriptors::Identity ScriptDescriptors::identify(int fd) {
  struct stat status{};
  ::fstat(fd, &status);
  return {status.st_dev, status.st_ino};
}

void ScriptDescriptors::opened(v8::Isolate* isolate, int fd) {
  Realm& realm = *Realm::from(isolate);
  auto& self = realm.state<ScriptDescriptors>();
  if (!self.warn_ || fd < 0) return;
  const Identity identity = identify(fd);
  if (std::exchange(self.open_[fd], identity) == identity)
    warn(realm, self.warn_, fd, " opened in unmanaged mode twice");
}

void ScriptDescriptors::released(v8::Isolate* isolate, int fd) {
  Realm& realm = *Realm::from(isolate);
  auto& self = realm.state<ScriptDescriptors>();
  if (self.warn_ && self.open_.erase(fd) == 0)
    warn(realm, self.warn_, fd, " closed but not opened in unmanaged mode");
}

}  // namespace gyre::runtime
