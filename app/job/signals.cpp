#include "app/job/signals.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <initializer_list>
#include <stdexcept>

namespace nacre::signals {
namespace {

std::atomic<bool> wants_stop = false;
std::atomic<bool> wants_save = false;
std::atomic<int> unsaved_work = 0;
std::atomic<int> terminal = -1;

/// A terminal that closes sends SIGHUP too, and is told from a deliberate one by no longer answering.
bool terminal_has_closed() {
    const int saved = errno;
    termios settings{};
    const bool closed = terminal >= 0 && tcgetattr(terminal, &settings) != 0;
    errno = saved;
    return closed;
}

void on_signal(int number) {
    if (number == SIGUSR1 || (number == SIGHUP && terminal_has_closed())) {
        wants_save = true;
    } else if (unsaved_work > 0) {
        wants_stop = true;
    } else {
        _exit(stopped_status);
    }
}

void handle(int number, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
}

}  // namespace

void install() {
    terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
    struct sigaction hang_up{};
    sigaction(SIGHUP, nullptr, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) handle(SIGHUP, on_signal);
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) handle(number, on_signal);
    for (const int number : {SIGPIPE, SIGXFSZ}) handle(number, SIG_IGN);
}

UnsavedWork::UnsavedWork() { ++unsaved_work; }
UnsavedWork::~UnsavedWork() { --unsaved_work; }

bool stop_requested() { return wants_stop; }
void request_stop(bool wanted) { wants_stop = wanted; }

void throw_if_stopped() {
    if (wants_stop) throw std::runtime_error("it was stopped");
}

bool take_save_request() { return wants_save.exchange(false); }

}  // namespace nacre::signals
