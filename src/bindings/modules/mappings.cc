#include "modules/mappings.h"

#include "engine/binding.h"

namespace gyre {

using modules::Mappings;

template <>
constexpr auto engine::kFields<Mappings::Entry> =
    std::tuple{field("line", &Mappings::Entry::line),
               field("column", &Mappings::Entry::column),
               field("source", &Mappings::Entry::source),
               field("originalLine", &Mappings::Entry::original_line),
               field("originalColumn", &Mappings::Entry::original_column),
               field("name", &Mappings::Entry::name)};

namespace bindings {
namespace {

std::shared_ptr<Mappings> create() { return std::make_shared<Mappings>(); }

constexpr engine::Export kExports[] = {
    engine::function<create>("create"),
    engine::function<&Mappings::add_section>("addSection"),
    engine::function<&Mappings::find>("find"),
};
const engine::Binding kBinding("mappings", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
