#include "text/env_file.h"

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {engine::function<text::parse_env_file>("parse")};
const engine::Binding kBinding("env-file", kExports);

}  // namespace
}  // namespace gyre::bindings
