// Native data behind a value: wraps, externals and type tags.

#include <array>
#include <optional>
#include <utility>

#include "napi/reference.h"

using namespace gyre::napi;
using Owner = Reference::Owner;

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
    // First, because this also runs inside a collection, and after the isolate has ended.
    if (!std::exchange(attached, false) || !has_value()) return;
    const v8::HandleScope scope(env()->isolate);
    std::ignore = value().As<v8::Object>()->DeletePrivate(env()->context(),
                                                          env()->wrap_key.Get(env()->isolate));
  }

  bool attached = true;
};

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

}  // namespace

napi_status napi_wrap(napi_env env, napi_value object, void* data, napi_finalize finalize,
                      void* hint, napi_ref* result) {
  return plain(env, holds_properties(object) && (finalize || !result), [&] {
    if (wrap_of(env, object)) return napi_invalid_arg;
    Reference* wrap = new Wrap(env, Reference::owner_for(result), {finalize, data, hint});
    wrap->hand_over(object, 0, result);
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
