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

private:
    Sink sink_;
    bool strict_;
    std::mutex mutex_;
    std::set<std::string> seen_;
};

}  // namespace nacre
