#include "engine/exception.h"

#include <v8-exception.h>

#include <algorithm>

#include "engine/convert.h"
#include "engine/sealed_catch.h"

namespace gyre::engine {
namespace {

// Raises Error.stackTraceLimit while an error is made. lib/core/errors/stack.ts says why.
class SpareFrames {
 public:
  explicit SpareFrames(v8::Isolate* isolate) : isolate_(isolate), ignored_(isolate) {
    const v8::Local<v8::Context> context = isolate->GetCurrentContext();
    Value found;
    if (!context->Global()->Get(context, new_name(isolate, "Error")).ToLocal(&found) ||
        !found->IsObject())
      return;
    const auto error_class = found.As<v8::Object>();
    if (!error_class->Get(context, key_).ToLocal(&limit_) || !limit_->IsInt32()) return;
    const double limit = limit_.As<v8::Int32>()->Value();
    if (limit <= 0) return;
    error_class_ = error_class;
    set_limit(v8::Number::New(isolate, limit + kCount));
  }
  SpareFrames(const SpareFrames&) = delete;
  ~SpareFrames() {
    if (!error_class_.IsEmpty()) set_limit(limit_);
  }

 private:
  // Each costs time, and few calls into C++ are more than five deep in lib/.
  static constexpr int kCount = 4;

  void set_limit(Value limit) const {
    std::ignore = error_class_->Set(isolate_->GetCurrentContext(), key_, limit);
  }

  v8::Isolate* isolate_;
  SealedCatch ignored_;  // A script may have put accessors in the way.
  v8::Local<v8::String> key_ = new_name(isolate_, "stackTraceLimit");
  v8::Local<v8::Object> error_class_;
  Value limit_;
};

}  // namespace

v8::Local<v8::Value> to_exception(v8::Isolate* isolate, const Error& error) {
  const auto text = [&](std::string_view value) {
    return new_string(isolate, value).value_or(v8::String::Empty(isolate));
  };
  auto* make = &v8::Exception::Error;
  if (error.type == Error::Type::kTypeError) make = &v8::Exception::TypeError;
  if (error.type == Error::Type::kRangeError) make = &v8::Exception::RangeError;
  if (error.type == Error::Type::kSyntaxError) make = &v8::Exception::SyntaxError;
  const SpareFrames spare(isolate);
  const auto exception = make(text(error.message), {}).As<v8::Object>();

  const auto define = [&](std::string_view name, v8::Local<v8::Value> value) {
    std::ignore =
        exception->CreateDataProperty(isolate->GetCurrentContext(), new_name(isolate, name), value);
  };
  if (error.number != 0) define("errno", v8::Integer::New(isolate, error.number));
  if (!error.code.empty()) define("code", text(error.code));
  if (!error.syscall.empty()) define("syscall", text(error.syscall));
  if (error.path) define("path", text(*error.path));
  if (error.destination) define("dest", text(*error.destination));
  return exception;
}

void throw_error(v8::Isolate* isolate, const Error& error) {
  if (error.type != Error::Type::kThrown) isolate->ThrowException(to_exception(isolate, error));
}

std::string source_excerpt(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  v8::Local<v8::String> line;
  if (message.IsEmpty() || !message->GetSourceLine(context).ToLocal(&line)) return {};
  const v8::Local<v8::Value> name = message->GetScriptResourceName();
  const int number = message->GetLineNumber(context).FromMaybe(0);
  if (number <= 0) return {};

  std::u16string units(line->Length(), u' ');
  line->WriteV2(isolate, 0, units.size(), reinterpret_cast<uint16_t*>(units.data()));
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const int shift = number == origin.LineOffset() + 1 ? origin.ColumnOffset() : 0;
  const int start = std::clamp(message->GetStartColumn() - shift, 0, line->Length());
  const int end = std::clamp(message->GetEndColumn() - shift, start, line->Length());
  std::string carets;
  for (int i = 0; i < start; i++) carets += units[i] == u'\t' ? '\t' : ' ';
  carets.append(end - start, '^');

  const std::string file =
      name->IsString() ? to_utf8(isolate, name.As<v8::String>()) : "<anonymous_script>";
  return file + ":" + std::to_string(number) + "\n" + to_utf8(isolate, line) + "\n" + carets + "\n";
}

}  // namespace gyre::engine
