// Making errors for failed system calls, and reporting errors that nothing handles.

#include <uv.h>

#include <array>
#include <cstring>

#include "engine/exception.h"
#include "napi/cxx/environment.h"

using namespace gyre;

namespace node {
namespace {

Error describe(int number, const char* code, const char* syscall, const char* path) {
  return {.code = code ? code : "UNKNOWN",
          .number = number,
          .syscall = syscall ? syscall : "",
          .path = path ? std::optional<std::string>(path) : std::nullopt};
}

std::string quoted(const char* before, const char* path) {
  return path ? std::string(before) + "'" + path + "'" : "";
}

}  // namespace

engine::Value ErrnoException(v8::Isolate* isolate, int number, const char* syscall,
                             const char* message, const char* path) {
  Error error = describe(number, strerrorname_np(number), syscall, path);
  error.message = error.code + ", " + (message && *message ? message : std::strerror(number)) +
                  quoted(" ", path);
  return engine::to_exception(isolate, error);
}

engine::Value UVException(v8::Isolate* isolate, int status, const char* syscall,
                          const char* message, const char* path, const char* destination) {
  std::array<char, 128> text{};
  Error error = describe(status, uv_err_name_r(status, text.data(), text.size()), syscall, path);
  if (destination) error.destination = destination;
  if (!message || !*message) message = uv_strerror_r(status, text.data(), text.size());
  error.message = error.code + ": " + message + ", " + error.syscall + quoted(" ", path) +
                  quoted(" -> ", destination);
  return engine::to_exception(isolate, error);
}

void FatalException(v8::Isolate* isolate, const v8::TryCatch& caught) {
  const Environment* env = Environment::of(isolate);
  // V8 has already reported what a verbose TryCatch holds.
  if (!env || !caught.HasCaught() || caught.IsVerbose() || !caught.CanContinue()) return;
  const v8::HandleScope scope(isolate);
  napi_fatal_exception(env->napi, napi::handle(caught.Exception()));
}

void OnFatalError(const char* location, const char* message) {
  napi_fatal_error(location, NAPI_AUTO_LENGTH, message, NAPI_AUTO_LENGTH);
}

}  // namespace node
