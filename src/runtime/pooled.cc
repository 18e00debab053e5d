#include "runtime/pooled.h"

#include <v8-exception.h>

namespace gyre::runtime {

namespace {

// By Request.
constexpr std::array<std::string_view, 4> kRequestNames{"", "FSReqCallback", "GetAddrInfoReqWrap",
                                                        "GetNameInfoReqWrap"};

struct PendingRequests {
  std::array<size_t, kRequestNames.size()> counts{};
};

}  // namespace

std::vector<std::string_view> pending_requests(Realm& realm) {
  std::vector<std::string_view> names;
  for (size_t kind = 1; kind < kRequestNames.size(); kind++)
    names.insert(names.end(), realm.state<PendingRequests>().counts[kind], kRequestNames[kind]);
  return names;
}

Completion::Completion(Realm& realm, engine::Value callback, Request kind)
    : realm_(&realm), pending_(&realm.state<PendingRequests>().counts[std::to_underlying(kind)]) {
  ++*pending_;
  v8::Local<v8::Promise::Resolver> resolver;
  if (callback->IsFunction()) {
    callback_ = Callback(realm.isolate(), callback.As<v8::Function>());
  } else if (v8::Promise::Resolver::New(realm.context()).ToLocal(&resolver)) {
    resolver_.Reset(realm.isolate(), resolver);
  }
}

engine::Value Completion::promise() const {
  if (resolver_.IsEmpty()) return v8::Undefined(realm_->isolate());
  return resolver_.Get(realm_->isolate())->GetPromise();
}

std::pair<bool, engine::Value> Completion::convert(
    std::move_only_function<engine::MaybeValue()> to_js) const {
  const v8::TryCatch caught(realm_->isolate());
  if (engine::Value value; to_js().ToLocal(&value)) return {false, value};
  return {true, caught.CanContinue() ? caught.Exception() : engine::Value()};
}

void Completion::deliver(bool failed, engine::Value value) {
  if (!resolver_.IsEmpty()) {
    const auto resolver = resolver_.Get(realm_->isolate());
    std::ignore = failed ? resolver->Reject(realm_->context(), value)
                         : resolver->Resolve(realm_->context(), value);
    realm_->settle();
  } else if (failed) {
    realm_->enter(callback_, value);
  } else if (value->IsUndefined()) {
    realm_->enter(callback_, nullptr);
  } else {
    realm_->enter(callback_, nullptr, value);
  }
}

}  // namespace gyre::runtime
