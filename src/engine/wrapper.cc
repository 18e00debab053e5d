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

class Wrapped final : public v8::Object::Wrappable {
 public:
  Wrapped(v8::Isolate* isolate, std::shared_ptr<void> value, const std::type_info& type)
      : value_(std::move(value)), type_(type), memory_(isolate) {}

  const std::shared_ptr<void>* as(const std::type_info& type) const {
    return type == type_ ? &value_ : nullptr;
  }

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
  if (!object->IsObject() || !object.As<v8::Object>()->IsApiWrapper()) return nullptr;
  const auto* wrapped = v8::Object::Unwrap<kTag, Wrapped>(isolate, object.As<v8::Object>());
  return wrapped ? wrapped->as(type) : nullptr;
}

void discount(v8::Isolate* isolate, v8::Local<v8::Value> object) {
  v8::Object::Unwrap<kTag, Wrapped>(isolate, object.As<v8::Object>())->set_size(0);
}

std::optional<NativeValue> native_value(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  if (!object->IsApiWrapper()) return std::nullopt;
  const auto* wrapped = v8::Object::Unwrap<kTag, Wrapped>(isolate, object);
  return wrapped ? std::optional(wrapped->share()) : std::nullopt;
}

}  // namespace gyre::engine
