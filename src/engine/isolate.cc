#include "engine/isolate.h"

#include <v8-cppgc.h>

#include <cstdio>
#include <cstdlib>

#include "engine/buffers.h"
#include "engine/generations.h"
#include "engine/spare_memory.h"

namespace gyre::engine {
namespace {

// Process managers and people search for these words and for status 134. V8 alone would trap.
void report_no_memory(const char* where, const v8::OOMDetails& details) {
  std::fprintf(stderr, "FATAL ERROR: %s Allocation failed - %s out of memory\n", where,
               details.is_heap_oom ? "JavaScript heap" : "process");
  std::abort();
}

}  // namespace

Isolate::Isolate(const Image& image, const v8::ResourceConstraints& limits,
                 std::function<void()> wake)
    : image_(image) {
  v8::Isolate::CreateParams parameters = prepare(std::move(wake));
  snapshot_ = {as_text(image.snapshot()).data(), static_cast<int>(image.snapshot().size())};
  parameters.snapshot_blob = &snapshot_;
  parameters.constraints = limits;
  v8::Isolate::Initialize(isolate_, parameters);
  lock_.emplace(isolate_);
  isolate_->Enter();
  manage_spare_memory(isolate_);
  grow_generations_while_it_pays(isolate_);
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
}

Isolate::Isolate(const Image& image) : image_(image) {
  snapshot_creator_.emplace(isolate_, prepare([] {}));
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
}

v8::Isolate::CreateParams Isolate::prepare(std::function<void()> wake) {
  tasks_ = TaskQueue::attach(isolate_, std::move(wake));
  isolate_->SetData(kIsolateSlot, this);
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator_shared = buffer_allocator();
  parameters.oom_error_callback = report_no_memory;
  parameters.external_references = image_.external_references();
  return parameters;
}

Isolate::~Isolate() {
  tasks_->close();
  if (snapshot_creator_) {
    snapshot_creator_.reset();
  } else {
    isolate_->Exit();
    lock_.reset();
  }
  // In this order, so that no new isolate gets this address while the platform still knows it.
  isolate_->Deinitialize();
  unregister_isolate(isolate_);
  v8::Isolate::Free(isolate_);
}

v8::Local<v8::ObjectTemplate> Isolate::wrapper_template() {
  if (wrapper_template_.IsEmpty()) {
    wrapper_template_.Set(isolate_, v8::FunctionTemplate::New(isolate_)->InstanceTemplate());
  }
  return wrapper_template_.Get(isolate_);
}

}  // namespace gyre::engine
