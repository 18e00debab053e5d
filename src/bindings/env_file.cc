#include "text/env_file.h"

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    // The names and values in the text of a .env file, in order. A name's last value counts.
    engine::function<text::parse_env_file>("parse(text)"),
};
const engine::Binding kBinding("env-file", kExports);

}  // namespace
}  // namespace gyre::bindings
