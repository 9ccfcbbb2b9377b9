#pragma once

#include <mutex>
#include <string>

#include "core/scene/diagnostics.h"
#include "core/schedule/stopwatch.h"

namespace nacre {

/// Messages and progress, on standard error. The terminal may be gone or frozen, so a failure to write
/// them is no error, and only destruction waits for it.
class Console {
public:
    /// A quiet one shows warnings alone.
    explicit Console(bool quiet = false);
    /// Hands everything to a host, such as an interpreter, in place of standard error. Any thread may call the
    /// listener.
    enum class Message : uint8_t { note, warning, progress };
    using Listener = std::function<void(Message, const std::string&)>;
    Console(bool quiet, Listener listener);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    void note(const std::string& text);
    void warn(const std::string& text);
    /// Even when quiet.
    void announce(const std::string& text);
    Diagnostics::Sink warnings() {
        return [this](const std::string& text) { warn(text); };
    }

    /// Warns here. It lasts as long as the console, as a scene needs it to.
    Diagnostics& diagnostics() { return diagnostics_; }

    /// Whether it is time for `show_progress`: often on a terminal, and ever more rarely in a log.
    bool wants_progress() const;
    /// `share` runs from 0 to 1.
    void show_progress(double share, const std::string& details);

private:
    void print(const std::string& text, bool is_bar);
    /// Returns whether nothing is left to send.
    bool flush(int milliseconds);

    bool quiet_;
    bool is_terminal_;
    Listener listener_;
    bool shows_bar_ = false;
    std::string unsent_;
    Stopwatch stopwatch_;
    double next_progress_;
    std::mutex mutex_;
    Diagnostics diagnostics_{warnings()};
};

}  // namespace nacre
