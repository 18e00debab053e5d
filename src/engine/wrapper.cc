#include "engine/wrapper.h"

#include <cppgc/allocation.h>
#include <v8-cppgc.h>

#include "engine/exception.h"
#include "engine/external_memory.h"
#include "engine/isolate.h"
#include "engine/native_value.h"

namespace gyre::engine {
namespace {

constexpr auto kTag = v8::CppHeapPointerTag::kDefaultTag;

constexpr v8::Object::WrapperTypeInfo kOurs{};

class Wrapped final : public v8::Object::Wrappable {
 public:
  // Null for any other object. V8 does not check the tag, and addons wrap values of their own.
  static Wrapped* in(v8::Isolate* isolate, v8::Local<v8::Object> object) {
    if (!object->IsApiWrapper()) return nullptr;
    auto* found = v8::Object::Unwrap<kTag, Wrappable>(isolate, object);
    return found && found->GetWrapperTypeInfo() == &kOurs ? static_cast<Wrapped*>(found) : nullptr;
  }

  Wrapped(v8::Isolate* isolate, std::shared_ptr<void> value, const std::type_info& type)
      : value_(std::move(value)), type_(type), memory_(isolate) {}

  const std::shared_ptr<void>* as(const std::type_info& type) const {
    return type == type_ ? &value_ : nullptr;
  }

  const v8::Object::WrapperTypeInfo* GetWrapperTypeInfo() const override { return &kOurs; }
  NativeValue share() const { return {value_, &type_, memory_.size()}; }
  void set_size(size_t size) { memory_.set(size); }

 private:
  std::shared_ptr<void> value_;
  const std::type_info& type_;
  ExternalMemory memory_;
};

}  // namespace

Result<v8::Local<v8::Value>> wrap(v8::Isolate* isolate, std::shared_ptr<void> value,
                                  const std::type_info& type, size_t size) {
  const auto object = GYRE_TRY(checked(
      Isolate::from(isolate).wrapper_template()->NewInstance(isolate->GetCurrentContext())));
  auto* wrapped = cppgc::MakeGarbageCollected<Wrapped>(isolate->GetCppHeap()->GetAllocationHandle(),
                                                       isolate, std::move(value), type);
  v8::Object::Wrap<kTag>(isolate, object, wrapped);
  wrapped->set_size(size);
  return object;
}

const std::shared_ptr<void>* unwrap(v8::Isolate* isolate, v8::Local<v8::Value> object,
                                    const std::type_info& type) {
  if (!object->IsObject()) return nullptr;
  const Wrapped* wrapped = Wrapped::in(isolate, object.As<v8::Object>());
  return wrapped ? wrapped->as(type) : nullptr;
}

void discount(v8::Isolate* isolate, v8::Local<v8::Value> object) {
  Wrapped::in(isolate, object.As<v8::Object>())->set_size(0);
}

std::optional<NativeValue> native_value(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  const Wrapped* wrapped = Wrapped::in(isolate, object);
  return wrapped ? std::optional(wrapped->share()) : std::nullopt;
}

}  // namespace gyre::engine
