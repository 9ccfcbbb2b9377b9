#include "app/console.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "app/job/signals.h"

namespace nacre {
namespace {

size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(bool quiet)
    : quiet_(quiet), is_terminal_(isatty(STDERR_FILENO) != 0), next_progress_(is_terminal_ ? 0 : 2) {}

Console::Console(bool quiet, Listener listener)
    : quiet_(quiet), is_terminal_(true), listener_(std::move(listener)), next_progress_(0.5) {}

Console::~Console() {
    print("", true);
    while (!flush(200) && !signals::stop_requested()) {
    }
}

void Console::note(const std::string& text) {
    if (!quiet_) announce(text);
}

void Console::warn(const std::string& text) {
    listener_ ? listener_(Message::warning, text) : announce("nacre: warning: " + text);
}

void Console::announce(const std::string& text) {
    listener_ ? listener_(Message::note, text) : print(text + "\n", false);
}

bool Console::wants_progress() const { return !quiet_ && stopwatch_.seconds() >= next_progress_; }

void Console::show_progress(double share, const std::string& details) {
    const double now = stopwatch_.seconds();
    next_progress_ = now + (is_terminal_ ? 0.2 : std::clamp(now / 3, 2.0, 600.0));
    const std::string line = fmt::format("{:3.0f}% {}", std::floor(100 * share), details);
    if (!is_terminal_) return announce(line);
    constexpr size_t cells = 20;
    const std::string filled(static_cast<size_t>(share * cells), '#');
    const std::string bar = fmt::format("[{:<{}}] {}", filled, cells, line).substr(0, terminal_width() - 1);
    listener_ ? listener_(Message::progress, bar) : print(bar, true);
}

void Console::print(const std::string& text, bool is_bar) {
    const std::scoped_lock lock(mutex_);
    constexpr size_t most_unsent = 1 << 16;
    if (flush(0) || (!is_bar && unsent_.size() < most_unsent)) {
        unsent_ += (shows_bar_ ? "\r\033[K" : "") + text;
        shows_bar_ = is_bar;
    }
    flush(0);
}

bool Console::flush(int milliseconds) {
    while (!unsent_.empty()) {
        pollfd stream{STDERR_FILENO, POLLOUT, 0};
        if (poll(&stream, 1, milliseconds) <= 0) return false;
        // A stream that is ready takes this much without blocking.
        const ssize_t written = write(STDERR_FILENO, unsent_.data(), std::min<size_t>(unsent_.size(), 256));
        unsent_.erase(0, written > 0 ? written : unsent_.size());
    }
    return true;
}

}  // namespace nacre
