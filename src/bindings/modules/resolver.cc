#include "engine/binding.h"
#include "modules/files.h"
#include "text/bom.h"

namespace gyre::bindings {
namespace {

Result<v8::Local<v8::String>> read_source(v8::Isolate* isolate, const Path& path) {
  const ByteBuffer file = GYRE_TRY(modules::read_file(path.bytes));
  return engine::new_string(isolate, text::without_bom(file.text()));
}

constexpr engine::Export kExports[] = {engine::function<read_source>("readSource")};
const engine::Binding kBinding("resolver", kExports);

}  // namespace
}  // namespace gyre::bindings
