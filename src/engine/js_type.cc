#include "engine/js_type.h"

namespace gyre::engine {

// Here, so that no binding compiles them.
JsType::JsType() = default;
JsType::JsType(JsType&&) noexcept = default;
JsType::~JsType() = default;

JsType& JsType::add_part() { return parts.emplace_back(); }

}  // namespace gyre::engine
