#pragma once

#include <stdexcept>
#include <string>

namespace nacre {

/// Where something was written: a file and a line, a file alone, or a command-line option.
struct SourcePosition {
    std::string file;
    /// It is 0 where there is none, and -1 where `file` goes on to a place of another kind, such as a JSON path.
    int line = 0;

    /// "file:line: " followed by the text.
    std::string prefix(const std::string& text) const {
        if (file.empty()) return text;
        return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + text;
    }
};

/// The user's input is at fault. Code that does not know the position throws the cause alone, and a caller adds it.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
    InputError(const SourcePosition& where, const std::string& cause)
        : std::runtime_error(where.prefix(cause)), has_position_(true) {}

    bool has_position() const { return has_position_; }

private:
    bool has_position_ = false;
};

/// Within a handler: the message of what a plugin has thrown. An InputError, or a lack of memory, goes on as it is.
inline std::string message_of_foreign_exception() {
    try {
        throw;
    } catch (const InputError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "something that is no std::exception";
    }
}

/// Runs `action`. An error from it that has no position yet gets this one, and `subject` before its cause.
template <class Action>
decltype(auto) blame(const SourcePosition& where, const std::string& subject, Action action) {
    try {
        return action();
    } catch (const InputError& error) {
        if (error.has_position()) throw;
        throw InputError(where, (subject.empty() ? "" : subject + ": ") + error.what());
    }
}

}  // namespace nacre
