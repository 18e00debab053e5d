// The names and descriptions of error numbers.

#include <uv.h>

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

using Row = std::tuple<int, std::string_view, std::string_view>;

std::vector<Row> table() {
#define GYRE_ROW(name, description) Row{UV_##name, #name, description},
  return {UV_ERRNO_MAP(GYRE_ROW)};
#undef GYRE_ROW
}

constexpr engine::Export kExports[] = {
    engine::function<table>("table() -> [errno, name, description]"),
};
const engine::Binding kBinding("system-errors", kExports);

}  // namespace
}  // namespace gyre::bindings
