// How long values live: references, finalizers, wraps, externals, type tags and handle scopes.

#include "napi/reference.h"

#include <array>
#include <optional>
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
  if (owner_ == Owner::kSelf && !is_cleaning_up(env_)) delete this;
}

void Reference::move_to(std::list<Reference*>& list) {
  list.splice(list.end(), *std::exchange(list_, &list), place_);
}

}  // namespace gyre::napi

using namespace gyre::napi;
using Owner = Reference::Owner;

struct napi_handle_scope__ {
  v8::HandleScope scope;
};

struct napi_escapable_handle_scope__ {
  v8::EscapableHandleScope scope;
  bool escaped = false;
};

namespace {

using Tag = std::array<uint64_t, 2>;

// V8 lets an External have no properties, so its tag is kept here.
struct External final : Reference {
  using Reference::Reference;
  std::optional<Tag> tag;
};

// Its object points to it, under the wrap key.
struct Wrap final : Reference {
  using Reference::Reference;
  ~Wrap() override { detach(); }

  void detach() {
    const v8::HandleScope scope(env()->isolate);
    if (!std::exchange(attached, false) || value().IsEmpty()) return;
    std::ignore = value().As<v8::Object>()->DeletePrivate(env()->context(),
                                                          env()->wrap_key.Get(env()->isolate));
  }

  bool attached = true;
};

Reference* reference(napi_ref ref) { return reinterpret_cast<Reference*>(ref); }

napi_status hand_over(Reference* made, napi_value value, uint32_t count, napi_ref* result) {
  made->watch(local(value), count);
  return put(result, reinterpret_cast<napi_ref>(made));
}

Owner owner_for(const napi_ref* result) { return result ? Owner::kAddon : Owner::kSelf; }

bool holds_properties(napi_value value) {
  return value && local(value)->IsObject() && !local(value)->IsExternal();
}

Value hidden(napi_env env, napi_value object, const v8::Global<v8::Private>& key) {
  return local<v8::Object>(object)
      ->GetPrivate(env->context(), key.Get(env->isolate))
      .FromMaybe(Value(v8::Undefined(env->isolate)));
}

napi_status hide(napi_env env, napi_value object, const v8::Global<v8::Private>& key, Value value) {
  return succeeded(
      local<v8::Object>(object)->SetPrivate(env->context(), key.Get(env->isolate), value));
}

Wrap* wrap_of(napi_env env, napi_value object) {
  if (!object || !local(object)->IsObject()) return nullptr;
  const Value pointer = hidden(env, object, env->wrap_key);
  return pointer->IsExternal() ? Reference::behind<Wrap>(pointer) : nullptr;
}

std::optional<Tag> tag_of(napi_env env, napi_value object) {
  if (local(object)->IsExternal()) return Reference::behind<External>(local(object))->tag;
  const Value stored = hidden(env, object, env->tag_key);
  if (!stored->IsBigInt()) return std::nullopt;
  Tag tag{};
  int sign = 0;
  int count = tag.size();
  stored.As<v8::BigInt>()->ToWordsArray(&sign, &count, tag.data());
  return tag;
}

template <class Scope>
napi_status open_scope(napi_env env, Scope** result) {
  return plain(env, result, [&] {
    env->handle_scopes++;
    return put(result, new Scope{decltype(Scope::scope)(env->isolate)});
  });
}

napi_status close_scope(napi_env env, auto* scope) {
  return plain(env, scope, [&] {
    if (env->handle_scopes == 0) return napi_handle_scope_mismatch;
    env->handle_scopes--;
    delete scope;
    return napi_ok;
  });
}

}  // namespace

napi_status napi_create_reference(napi_env env, napi_value value, uint32_t count,
                                  napi_ref* result) {
  return plain(env, value && result, [&] {
    constexpr int kFirstWithAnyValue = 10;
    if (env->version < kFirstWithAnyValue && !local(value)->IsObject() && !local(value)->IsSymbol())
      return napi_invalid_arg;
    return hand_over(new Reference(env, Owner::kAddon), value, count, result);
  });
}

napi_status napi_delete_reference(napi_env env, napi_ref ref) {
  return plain(env, ref, [&] {
    delete reference(ref);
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
    return hand_over(new Reference(env, owner_for(result), {finalize, data, hint}), object, 0,
                     result);
  });
}

napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize, void* data, void* hint) {
  return plain(env, finalize, [&] {
    (new Reference(env, Owner::kSelf, {finalize, data, hint}))->expire();
    return napi_ok;
  });
}

napi_status napi_wrap(napi_env env, napi_value object, void* data, napi_finalize finalize,
                      void* hint, napi_ref* result) {
  return plain(env, holds_properties(object) && (finalize || !result), [&] {
    if (wrap_of(env, object)) return napi_invalid_arg;
    Reference* wrap = new Wrap(env, owner_for(result), {finalize, data, hint});
    hand_over(wrap, object, 0, result);
    return hide(env, object, env->wrap_key,
                v8::External::New(env->isolate, wrap, v8::kExternalPointerTypeTagDefault));
  });
}

napi_status napi_unwrap(napi_env env, napi_value object, void** result) {
  return plain(env, result, [&] {
    const Wrap* wrap = wrap_of(env, object);
    return wrap ? put(result, wrap->data()) : napi_invalid_arg;
  });
}

napi_status napi_remove_wrap(napi_env env, napi_value object, void** result) {
  return plain(env, true, [&] {
    Wrap* wrap = wrap_of(env, object);
    if (!wrap) return napi_invalid_arg;
    put(result, wrap->data());
    wrap->detach();
    wrap->cancel_finalizer();
    return napi_ok;
  });
}

napi_status napi_create_external(napi_env env, void* data, napi_finalize finalize, void* hint,
                                 napi_value* result) {
  return plain(env, result, [&] {
    auto* external = new External(env, Owner::kSelf, {finalize, data, hint});
    return put(result, external->watch_new_external());
  });
}

napi_status napi_get_value_external(napi_env env, napi_value value, void** result) {
  return plain(env, value && local(value)->IsExternal() && result,
               [&] { return put(result, Reference::behind<External>(local(value))->data()); });
}

napi_status napi_type_tag_object(napi_env env, napi_value object, const napi_type_tag* given) {
  return plain(env, object && given, [&] {
    if (!local(object)->IsObject()) return napi_object_expected;
    if (tag_of(env, object)) return napi_invalid_arg;
    const Tag tag = {given->lower, given->upper};
    if (local(object)->IsExternal()) {
      Reference::behind<External>(local(object))->tag = tag;
      return napi_ok;
    }
    napi_value stored = nullptr;
    GYRE_NAPI_TRY(napi_create_bigint_words(env, 0, tag.size(), tag.data(), &stored));
    return hide(env, object, env->tag_key, local(stored));
  });
}

napi_status napi_check_object_type_tag(napi_env env, napi_value object, const napi_type_tag* tag,
                                       bool* result) {
  return plain(env, object && tag && result, [&] {
    if (local(object)->IsNullOrUndefined()) return napi_object_expected;
    return put(result,
               local(object)->IsObject() && tag_of(env, object) == Tag{tag->lower, tag->upper});
  });
}

napi_status napi_set_instance_data(napi_env env, void* data, napi_finalize finalize, void* hint) {
  return plain(env, true, [&] {
    env->instance_data = {finalize, data, hint};
    return napi_ok;
  });
}

napi_status napi_get_instance_data(napi_env env, void** result) {
  return plain(env, result, [&] { return put(result, env->instance_data.data); });
}

napi_status napi_adjust_external_memory(napi_env env, int64_t change, int64_t* result) {
  return plain(env, result, [&] {
// The package ships no header for this call's successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return put(result, env->isolate->AdjustAmountOfExternalAllocatedMemory(change));
#pragma GCC diagnostic pop
  });
}

napi_status napi_open_handle_scope(napi_env env, napi_handle_scope* result) {
  return open_scope(env, result);
}

napi_status napi_close_handle_scope(napi_env env, napi_handle_scope scope) {
  return close_scope(env, scope);
}

napi_status napi_open_escapable_handle_scope(napi_env env, napi_escapable_handle_scope* result) {
  return open_scope(env, result);
}

napi_status napi_close_escapable_handle_scope(napi_env env, napi_escapable_handle_scope scope) {
  return close_scope(env, scope);
}

napi_status napi_escape_handle(napi_env env, napi_escapable_handle_scope scope, napi_value value,
                               napi_value* result) {
  return plain(env, scope && value && result, [&] {
    if (std::exchange(scope->escaped, true)) return napi_escape_called_twice;
    return put(result, scope->scope.Escape(local(value)));
  });
}
