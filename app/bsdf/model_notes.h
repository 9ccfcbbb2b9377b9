#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nacre::workbench {

/// What the reference says of a built-in BSDF beside its parameters.
struct ModelNotes {
    std::string_view name;
    /// The symbols are those of `formula_symbols`.
    std::string_view formula;
    std::string_view source;
    /// These are the lines inside the example's <bsdf>.
    std::string_view settings;

    std::string example() const;
};

extern const std::string_view formula_symbols;

std::optional<ModelNotes> notes_on(std::string_view name);

}  // namespace nacre::workbench
