#include "declarations.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "engine/binding.h"
#include "pattern.h"

namespace gyre::declare {
namespace {

using engine::JsType;
using Form = JsType::Form;
using Strings = std::vector<std::string>;

constexpr size_t kWidth = 120;

// common.d.ts has the types that belong to no binding.
constexpr const char* kCommonNames[] = {"Bytes", "AnyFunction", "Done", "Pooled", "Narrowed"};
constexpr auto kCommon = R"(
export type Bytes = ArrayBufferView | ArrayBufferLike;
export type AnyFunction = (...args: never[]) => unknown;
export type Done<T> = (error: Error | null, result: T) => void;
/** The thread pool's form of a function: it takes a callback or returns a promise. */
export interface Pooled<Args extends unknown[], Result> {
  (...args: [...Args, Done<Result>]): void;
  (...args: Args): Promise<Result>;
}
/** The type that a label gives, which must be within the one that the C++ gives. */
export type Narrowed<Native, Labelled extends Native> = Labelled;
)";

[[noreturn]] void refuse(const std::string& reason) { throw std::runtime_error(reason); }

std::string join(const Strings& items, const std::string& separator) {
  std::string joined;
  for (const std::string& item : items) joined += (joined.empty() ? "" : separator) + item;
  return joined;
}

std::string heading(const std::string& source) {
  return "// Generated from " + source + " by `make declarations`. Do not edit.\n";
}

// Breaks `text` into lines that start with `margin`.
std::string wrap(std::string text, const std::string& margin) {
  std::string lines;
  while (!text.empty()) {
    const size_t room = kWidth - margin.size();
    const size_t end =
        std::min(text.size() <= room ? text.size() : text.rfind(' ', room), text.size());
    lines += margin + text.substr(0, end) + "\n";
    text.erase(0, end + 1);
  }
  return lines;
}

std::string documentation(const std::string& comment, const std::string& indent = "") {
  if (comment.empty()) return {};
  std::string line = indent + "/** " + comment + " */\n";
  if (line.size() <= kWidth + 1) return line;
  return indent + "/**\n" + wrap(comment, indent + " * ") + indent + " */\n";
}

// On one line if it fits, and otherwise with a line for each item.
std::string list(const std::string& before, const Strings& items, const std::string& after) {
  std::string line = before + join(items, ", ") + after + "\n";
  if (line.size() <= kWidth + 1 || items.empty()) return line;
  return before + "\n  " + join(items, ",\n  ") + ",\n" + after + "\n";
}

bool has_outside_brackets(const std::string& type, char character) {
  return split_outside_brackets(type, character).size() > 1;
}

struct Row {
  std::string binding;
  engine::Label label;
  JsType type;
};

// What all the tables say, taken together.
struct Catalogue {
  Catalogue() {
    for (const auto& [name, binding] : engine::Binding::all()) {
      for (const engine::Export& entry : binding->exports()) {
        Row& row = tables[std::string(name)].emplace_back(
            std::string(name), engine::Label(entry.name.data(), binding->file(), entry.line));
        if (entry.describe) entry.describe(row.type);
      }
    }
    for (const char* name : kCommonNames) homes[name].insert("common");
    for (const auto& [name, rows] : tables) {
      for (const Row& row : rows) add(row);
    }
  }

  void add(const Row& row) {
    if (row.type.form < Form::kName) return note_uses(row.type);
    const std::string_view name = row.label.name();
    homes[std::string(name.substr(0, name.find('<')))].insert(row.binding);
    if (row.type.form == Form::kAlias) aliases.emplace(row.label.text);
    if (row.type.id && !named.emplace(row.type.id, &row).second)
      refuse("the type of " + std::string(name) + " has another name already");
  }

  void note_uses(const JsType& type) {
    if (type.id) uses[type.id].push_back(&type);
    for (const JsType& part : type.parts) note_uses(part);
  }

  std::map<std::string, std::vector<Row>> tables;
  std::map<std::string, std::set<std::string>> homes;  // The bindings that declare each name.
  std::set<std::string> aliases;                       // Their labels.
  // By the id of a C++ type: the row that names it, and each place where a function has it.
  std::map<const void*, const Row*> named;
  std::map<const void*, std::vector<const JsType*>> uses;
};

// Writes the file of one binding.
class Writer {
 public:
  Writer(const Catalogue& catalogue, const Comments& comments, std::string binding)
      : catalogue_(catalogue), comments_(comments), binding_(std::move(binding)) {}

  std::string write() {
    const std::vector<Row>& rows = catalogue_.tables.at(binding_);
    const std::string source = comments_.source_path(rows.front().label.file);
    std::string body;
    for (const Row& row : rows) {
      try {
        body += documentation(comments_.of_row(row.label)) + declare(row);
      } catch (const std::runtime_error& error) {
        refuse(source + ":" + std::to_string(row.label.line) + ": " +
               std::string(row.label.name()) + ": " + error.what());
      }
    }
    import_mentioned();
    std::string head = heading(source) + wrap(comments_.of_table(rows.front().label), "// ") + "\n";
    for (const auto& [home, names] : imports_) {
      head += "import type { " + join({names.begin(), names.end()}, ", ") + " } from './" + home +
              "';\n";
    }
    return head + (imports_.empty() ? "" : "\n") + body;
  }

 private:
  std::string declare(const Row& row) {
    Pattern pattern = Pattern::parse(row.label.text);
    switch (row.type.form) {
      case Form::kFunction:
      case Form::kPooled:
        return declare_function(row.type, pattern);
      case Form::kName:
        return declare_named(row.type.id, pattern);
      case Form::kAlias:
        return "export type " + pattern.name + " = " + mention(pattern.narrowed) + ";\n";
      case Form::kEnumeration:
        return declare_enumeration(row.type, pattern.name);
      default:
        return "export const " + pattern.name + ": number;\n";
    }
  }

  std::string declare_function(const JsType& function, const Pattern& pattern) {
    const Strings parameters =
        members(std::span(function.parts).first(function.parts.size() - 1), pattern.arguments);
    const std::string result =
        spell(function.parts.back(), {.elements = pattern.elements, .narrowed = pattern.narrowed});
    if (function.form == Form::kFunction)
      return list("export function " + pattern.name + "(", parameters, "): " + result + ";");
    return list("export const " + pattern.name + ": " + mention("Pooled") + "<[", parameters,
                "], " + result + ">;");
  }

  std::string declare_named(const void* id, const Pattern& pattern) {
    const auto uses = catalogue_.uses.find(id);
    if (uses == catalogue_.uses.end()) refuse("no function takes or returns this type");
    std::set<std::string> texts;
    for (const JsType* use : uses->second) texts.insert(define(*use, pattern));
    if (texts.size() > 1) refuse("this type is one thing from JavaScript and another to it");
    return *texts.begin();
  }

  std::string define(const JsType& type, const Pattern& pattern) {
    if (type.form == Form::kOpaque)
      return "export type " + pattern.name + " = { readonly brand: unique symbol };\n";
    if (type.form != Form::kRecord)
      return "export type " + pattern.name + " = " + narrow(structure(type, pattern), pattern) +
             ";\n";
    std::string text = "export interface " + pattern.name + " {\n";
    for (const JsType& part : type.parts)
      text += documentation(comments_.of_row(part.label), "  ") + "  " + field(part) + ";\n";
    return text + "}\n";
  }

  std::string declare_enumeration(const JsType& type, const std::string& name) const {
    std::string native_name;
    Strings enumerators;
    for (const JsType& part : type.parts) {
      // "... = space::Enum::kName]"
      const std::string text = part.text;
      const size_t start = text.rfind("= ") + 2;
      const size_t last_step = text.rfind("::");
      native_name = text.substr(start, last_step - start);
      enumerators.push_back(text.substr(last_step + 2, text.size() - last_step - 3));
    }
    const Strings comments = comments_.of_enumerators(native_name, enumerators);
    std::string text = "export const enum " + name + " {\n";
    for (size_t i = 0; i < enumerators.size(); i++) {
      text += documentation(comments[i], "  ") + "  " + enumerators[i].substr(1) + " = " +
              std::to_string(type.parts[i].value) + ",\n";
    }
    return text + "}\n";
  }

  // The TypeScript for a type at a place where it is used.
  std::string spell(const JsType& type, const Pattern& pattern) {
    const auto named = catalogue_.named.find(type.id);
    if (named == catalogue_.named.end()) return narrow(structure(type, pattern), pattern);
    const Row& row = *named->second;
    std::string name(row.label.name());
    if (row.binding != binding_) imports_[row.binding].insert(name);
    return narrow(name, pattern);
  }

  std::string narrow(const std::string& native, const Pattern& pattern) {
    const std::string& labelled = pattern.narrowed;
    if (labelled.empty() && !pattern.within_narrowed && native == "AnyFunction")
      refuse("`" + pattern.name + "` needs a type: make it a CallbackOf, or say it in the label");
    if (labelled.empty()) return native;
    const bool is_predicate = native == "boolean" && labelled.contains(" is ");
    const bool is_same =
        native == labelled || catalogue_.aliases.contains(labelled + ": " + native);
    if (native == "unknown" || is_same || is_predicate) return mention(labelled);
    return mention("Narrowed") + "<" + native + ", " + mention(labelled) + ">";
  }

  std::string structure(const JsType& type, const Pattern& pattern) {
    // Names pass through optionals, unions and arrays to the tuple or callback within.
    const Pattern inner{.name = pattern.name,
                        .arguments = pattern.arguments,
                        .elements = pattern.elements,
                        .is_field = pattern.is_field,
                        .within_narrowed = !pattern.narrowed.empty()};
    switch (type.form) {
      case Form::kText:
        if (!type.from_js && type.text == std::string_view("AnyFunction"))
          return "(...args: unknown[]) => unknown";
        return mention(type.text);
      case Form::kOptional:
      case Form::kUnion:
        return alternatives(type, inner);
      case Form::kArray: {
        const std::string item = spell(type.parts[0], inner);
        // lib/ fills a record's arrays in place.
        return (type.from_js && !pattern.is_field ? "readonly " : "") +
               (has_outside_brackets(item, ' ') ? "(" + item + ")" : item) + "[]";
      }
      case Form::kTuple: {
        if (!pattern.elements.empty())
          return "[" + join(members(type.parts, pattern.elements), ", ") + "]";
        Strings elements;
        for (const JsType& part : type.parts) elements.push_back(spell(part, {}));
        return "[" + join(elements, ", ") + "]";
      }
      case Form::kRecord: {
        Strings fields;
        for (const JsType& part : type.parts) fields.push_back(field(part));
        return "{ " + join(fields, "; ") + " }";
      }
      case Form::kCallback:
        return "(" + join(members(type.parts, pattern.arguments), ", ") + ") => void";
      case Form::kOpaque:
        refuse("an opaque object needs a name: add an engine::type row for it");
      default:
        refuse("a FromJs or ToJs that this uses does not describe itself: see engine/js_type.h");
    }
  }

  std::string alternatives(const JsType& type, const Pattern& pattern) {
    Strings found;
    const auto add = [&](const std::string& text) {
      const bool is_function = has_outside_brackets(text, '=');
      for (const std::string& one :
           split_outside_brackets(is_function ? "(" + text + ")" : text, '|')) {
        if (!std::ranges::contains(found, one)) found.push_back(one);
      }
    };
    for (const JsType& part : type.parts) add(spell(part, pattern));
    if (type.form == Form::kOptional) add("undefined");
    return join(found, " | ");
  }

  // "name: Type" for each parameter, argument or element.
  Strings members(std::span<const JsType> types, const std::vector<Pattern>& patterns) {
    if (types.size() != patterns.size()) {
      refuse("the label has " + std::to_string(patterns.size()) + " names where the C++ has " +
             std::to_string(types.size()));
    }
    Strings texts;
    for (size_t i = 0; i < types.size(); i++) texts.push_back(member(types[i], patterns[i]));
    return texts;
  }

  std::string member(const JsType& type, const Pattern& pattern) {
    if (!pattern.omissible) return pattern.name + ": " + spell(type, pattern);
    if (type.form == Form::kOptional) {
      const bool has_name = catalogue_.named.contains(type.id);
      return pattern.name + "?: " + spell(has_name ? type : type.parts[0], pattern);
    }
    if (type.from_js && type.text != std::string_view("unknown"))
      refuse("`" + pattern.name + "` cannot be left out: it is not a std::optional");
    return pattern.name + "?: " + spell(type, pattern);
  }

  std::string field(const JsType& type) {
    Pattern pattern = Pattern::parse(type.label.text);
    pattern.is_field = true;
    pattern.omissible |= type.form == Form::kOptional;
    return member(type, pattern);
  }

  // Notes the names in a piece of TypeScript, since other bindings may declare them.
  std::string mention(const std::string& text) {
    for (auto start = text.begin(); start != text.end();) {
      const auto end = std::find_if(
          start, text.end(), [](char c) { return !std::isalnum(c) && c != '.' && c != '\''; });
      if (start != end) mentioned_.emplace(start, end);
      start = end + (end != text.end());
    }
    return text;
  }

  void import_mentioned() {
    for (const std::string& name : mentioned_) {
      const auto homes = catalogue_.homes.find(name);
      if (homes == catalogue_.homes.end() || homes->second.contains(binding_)) continue;
      if (std::ranges::any_of(imports_, [&](auto& from) { return from.second.contains(name); }))
        continue;
      if (homes->second.size() > 1 && !homes->second.contains("common"))
        refuse(binding_ + ": a label uses " + name + ", which several other bindings declare");
      imports_[homes->second.contains("common") ? "common" : *homes->second.begin()].insert(name);
    }
  }

  const Catalogue& catalogue_;
  const Comments& comments_;
  std::string binding_;
  std::set<std::string> mentioned_;
  std::map<std::string, std::set<std::string>> imports_;  // By the binding that declares them.
};

}  // namespace

std::map<std::string, std::string> declarations(const Comments& comments) {
  const Catalogue catalogue;
  std::map<std::string, std::string> files{{"common.d.ts", heading("src/build/declare") + kCommon}};
  for (const auto& [name, rows] : catalogue.tables) {
    files[name + ".d.ts"] = Writer(catalogue, comments, name).write();
  }
  return files;
}

}  // namespace gyre::declare
