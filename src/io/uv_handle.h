#pragma once

#include <uv.h>

namespace gyre::io {

// Owns a libuv handle. libuv needs the memory until its close callback, which is after the owner is
// gone; no other callback runs once this is destroyed.
template <class Handle>
class UvHandle {
 public:
  explicit UvHandle(void* owner) : handle_(new Handle{}) { handle_->data = owner; }
  UvHandle(const UvHandle&) = delete;
  ~UvHandle() {
    if (handle_->loop == nullptr) {
      delete handle_;  // Never initialised.
      return;
    }
    uv_close(base(), [](uv_handle_t* closed) { delete reinterpret_cast<Handle*>(closed); });
  }

  Handle* get() const { return handle_; }
  Handle* operator->() const { return handle_; }
  uv_handle_t* base() const { return reinterpret_cast<uv_handle_t*>(handle_); }
  void set_referenced(bool referenced) const { (referenced ? uv_ref : uv_unref)(base()); }

 private:
  Handle* handle_;
};

}  // namespace gyre::io
