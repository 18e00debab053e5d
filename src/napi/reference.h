#pragma once

#include <v8-external.h>

#include "napi/env.h"

namespace gyre::napi {

// Watches a value, strongly while its count is above zero, and runs a finalizer once the value is
// collected or the realm ends. Finalizers run from the loop, never inside a collection.
class Reference {
 public:
  // The addon deletes what it has a napi_ref for. The rest delete themselves when they are done.
  enum class Owner { kAddon, kSelf };

  static Owner owner_for(const napi_ref* result) { return result ? Owner::kAddon : Owner::kSelf; }

  Reference(napi_env env, Owner owner, Finalizer finalizer = {});
  Reference(const Reference&) = delete;
  virtual ~Reference();

  void watch(Value value, uint32_t count = 0);
  // The same, and gives the addon a napi_ref if it wants one.
  napi_status hand_over(napi_value value, uint32_t count, napi_ref* result);
  // Makes an External that points here, and watches it.
  v8::Local<v8::External> watch_new_external();
  template <class T>
  static T* behind(Value external) {
    void* pointer = external.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault);
    return static_cast<T*>(static_cast<Reference*>(pointer));
  }

  napi_env env() const { return env_; }
  // Empty once it is gone.
  Value value() const { return value_.Get(env_->isolate); }
  bool has_value() const { return !value_.IsEmpty(); }
  void* data() const { return finalizer_.data; }
  uint32_t count() const { return count_; }
  void set_count(uint32_t count);

  // The value is gone, so the finalizer is due. May delete this.
  void expire();
  // These may delete this.
  void finalize();
  void cancel_finalizer();
  // The addon is done with its napi_ref.
  void release();
  // What the addon owns stays, empty, for it to delete.
  void end_with_realm();

 private:
  void move_to(std::list<Reference*>& list);

  napi_env env_;
  Owner owner_;
  uint32_t count_ = 0;
  Finalizer finalizer_;
  v8::Global<v8::Value> value_;
  std::list<Reference*>* list_;
  std::list<Reference*>::iterator place_;
};

// Host gives references this, so that they need not see a realm.
void schedule_finalizers(napi_env env);

}  // namespace gyre::napi
