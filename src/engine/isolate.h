#pragma once

#include <v8-isolate.h>
#include <v8-locker.h>
#include <v8-snapshot.h>
#include <v8-template.h>

#include <functional>
#include <memory>
#include <optional>

#include "engine/image.h"
#include "engine/platform.h"

namespace gyre::engine {

// The data slots of an isolate that gyre uses. Addons use the first: Nan::SetIsolateData() does.
constexpr uint32_t kIsolateSlot = 2;
constexpr uint32_t kRealmSlot = 3;

// Owns a V8 isolate, entered by the thread that made it for as long as it lives.
class Isolate {
 public:
  // Starts from the image's snapshot. `wake` is called, on any thread, when tasks() gets a task.
  Isolate(const Image& image, const v8::ResourceConstraints& limits, std::function<void()> wake);
  // Starts empty, to make a snapshot with.
  explicit Isolate(const Image& image);
  Isolate(const Isolate&) = delete;
  ~Isolate();

  static Isolate& from(v8::Isolate* isolate) {
    return *static_cast<Isolate*>(isolate->GetData(kIsolateSlot));
  }

  v8::Isolate* get() const { return isolate_; }
  const Image& image() const { return image_; }
  TaskQueue& tasks() const { return *tasks_; }
  v8::SnapshotCreator& snapshot_creator() { return *snapshot_creator_; }
  // For objects that wrap a native value.
  v8::Local<v8::ObjectTemplate> wrapper_template();

 private:
  v8::Isolate::CreateParams prepare(std::function<void()> wake);

  const Image& image_;
  v8::Isolate* isolate_ = v8::Isolate::Allocate();
  std::shared_ptr<TaskQueue> tasks_;
  // Addons such as isolated-vm lock the isolate. If theirs were the outermost lock, its release
  // would free the thread's handles.
  std::optional<v8::Locker> lock_;
  v8::StartupData snapshot_{};
  std::optional<v8::SnapshotCreator> snapshot_creator_;
  v8::Eternal<v8::ObjectTemplate> wrapper_template_;
};

}  // namespace gyre::engine
