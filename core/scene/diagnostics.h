#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "core/scene/input_error.h"

namespace nacre {

/// Passes on warnings about the input, each cause once. In strict mode a warning is an error.
class Diagnostics {
public:
    using Sink = std::function<void(const std::string&)>;

    explicit Diagnostics(Sink sink, bool strict = false) : sink_(std::move(sink)), strict_(strict) {}

    void warn(const SourcePosition& where, const std::string& cause) {
        if (strict_) throw InputError(where, cause + " (an error under --strict)");
        const std::scoped_lock lock(mutex_);
        if (seen_.insert(cause).second) sink_(where.prefix(cause));
    }

    /// What becomes of a parameter, an element or an integrator that a file holds and Nacre does not know.
    enum class Unknowns : uint8_t { refused, refused_with_hint, left_out };
    void set_unknowns(Unknowns unknowns) { unknowns_ = unknowns; }

    /// Throws an InputError, unless the caller may go on without the thing. A slip on the command line has no line, and
    /// is always refused.
    void report_unknown(const SourcePosition& where, const std::string& cause) {
        if (unknowns_ == Unknowns::refused || where.line == 0) throw InputError(where, cause);
        if (unknowns_ == Unknowns::refused_with_hint)
            throw InputError(where, cause + " (--lenient goes on without it)");
        warn(where, cause + " (left out under --lenient)");
    }

private:
    Sink sink_;
    bool strict_;
    Unknowns unknowns_ = Unknowns::refused;
    std::mutex mutex_;
    std::set<std::string> seen_;
};

}  // namespace nacre
