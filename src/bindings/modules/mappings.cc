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
    // The "mappings" of a source map, decoded.
    engine::type<std::shared_ptr<Mappings>>("Mappings"),
    // Lines and columns count from 0. `source` and `name` are indices, or -1.
    engine::type<Mappings::Entry>("Entry"),
    engine::function<create>("create()"),
    // `start` says where the section begins, and how many sources and names the earlier ones have.
    engine::function<&Mappings::add_section>("addSection(mappings, encoded, start)"),
    // The last entry at or before a place.
    engine::function<&Mappings::find>("find(mappings, line, column)"),
};
const engine::Binding kBinding("mappings", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
