// References and finalizers.

#include "napi/reference.h"

#include <utility>

namespace gyre::napi {

Reference::Reference(napi_env env, Owner owner, Finalizer finalizer)
    : env_(env),
      owner_(owner),
      finalizer_(finalizer),
      list_(finalizer.function ? &env->watched : &env->inert),
      place_(list_->insert(list_->end(), this)) {}

Reference::~Reference() { list_->erase(place_); }

void Reference::watch(Value value, uint32_t count) {
  value_.Reset(env_->isolate, value);
  set_count(count);
}

napi_status Reference::hand_over(napi_value value, uint32_t count, napi_ref* result) {
  watch(local(value), count);
  return put(result, reinterpret_cast<napi_ref>(this));
}

v8::Local<v8::External> Reference::watch_new_external() {
  const auto external = v8::External::New(env_->isolate, this, v8::kExternalPointerTypeTagDefault);
  watch(external);
  return external;
}

void Reference::set_count(uint32_t count) {
  if (value_.IsEmpty()) return;
  count_ = count;
  if (count > 0) return value_.ClearWeak();
  const v8::HandleScope scope(env_->isolate);
  if (!value()->IsObject() && !value()->IsSymbol()) return value_.Reset();
  value_.SetWeak(
      this, [](const v8::WeakCallbackInfo<Reference>& info) { info.GetParameter()->expire(); },
      v8::WeakCallbackType::kParameter);
}

void Reference::expire() {
  value_.Reset();
  if (!finalizer_.function) return cancel_finalizer();
  if (env_->due.empty()) schedule_finalizers(env_);
  move_to(env_->due);
}

void Reference::finalize() {
  const Finalizer finalizer = finalizer_;
  napi_env env = env_;
  value_.Reset();
  cancel_finalizer();
  finalizer.function(env, finalizer.data, finalizer.hint);
}

void Reference::cancel_finalizer() {
  finalizer_.function = nullptr;
  move_to(env_->inert);
  // While the realm ends, values that point here are still within reach of other finalizers.
  if (owner_ == Owner::kSelf && !env_->cleaning_up) delete this;
}

void Reference::release() {
  if (has_value()) {
    delete this;
  } else {
    owner_ = Owner::kSelf;
    cancel_finalizer();
  }
}

void Reference::end_with_realm() {
  value_.Reset();
  cancel_finalizer();
}

void Reference::move_to(std::list<Reference*>& list) {
  list.splice(list.end(), *std::exchange(list_, &list), place_);
}

}  // namespace gyre::napi

using namespace gyre::napi;
using Owner = Reference::Owner;

namespace {

Reference* reference(napi_ref ref) { return reinterpret_cast<Reference*>(ref); }

}  // namespace

napi_status napi_create_reference(napi_env env, napi_value value, uint32_t count,
                                  napi_ref* result) {
  return plain(env, value && result, [&] {
    constexpr int kFirstWithAnyValue = 10;
    if (env->version < kFirstWithAnyValue && !local(value)->IsObject() && !local(value)->IsSymbol())
      return napi_invalid_arg;
    return (new Reference(env, Owner::kAddon))->hand_over(value, count, result);
  });
}

napi_status napi_delete_reference(napi_env env, napi_ref ref) {
  return plain(env, ref, [&] {
    reference(ref)->release();
    return napi_ok;
  });
}

napi_status napi_reference_ref(napi_env env, napi_ref ref, uint32_t* result) {
  return plain(env, ref, [&] {
    reference(ref)->set_count(reference(ref)->count() + 1);
    return put(result, reference(ref)->count());
  });
}

napi_status napi_reference_unref(napi_env env, napi_ref ref, uint32_t* result) {
  return plain(env, ref, [&] {
    if (reference(ref)->count() == 0) return napi_generic_failure;
    reference(ref)->set_count(reference(ref)->count() - 1);
    return put(result, reference(ref)->count());
  });
}

napi_status napi_get_reference_value(napi_env env, napi_ref ref, napi_value* result) {
  return plain(env, ref && result, [&] { return put(result, handle(reference(ref)->value())); });
}

napi_status napi_add_finalizer(napi_env env, napi_value object, void* data, napi_finalize finalize,
                               void* hint, napi_ref* result) {
  return plain(env, object && local(object)->IsObject() && finalize, [&] {
    auto* made = new Reference(env, Reference::owner_for(result), {finalize, data, hint});
    return made->hand_over(object, 0, result);
  });
}

napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize, void* data, void* hint) {
  return plain(env, finalize, [&] {
    (new Reference(env, Owner::kSelf, {finalize, data, hint}))->expire();
    return napi_ok;
  });
}
