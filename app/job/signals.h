// Requests that reach a render from outside. The library installs no handler unless it is asked to.
#pragma once

namespace nacre::signals {

/// The exit status of a render that was stopped and can be resumed: EX_TEMPFAIL.
inline constexpr int stopped_status = 75;

/// From now on SIGINT, SIGTERM and SIGHUP ask for a stop and SIGUSR1 for a save. A closed terminal or pipe, and a
/// limit on file sizes, end nothing. Under nohup, SIGHUP stays ignored.
void install();

/// While none of these lives there is no work to lose, and a signal to stop ends the process at once.
class UnsavedWork {
public:
    UnsavedWork();
    UnsavedWork(const UnsavedWork&) = delete;
    UnsavedWork& operator=(const UnsavedWork&) = delete;
    ~UnsavedWork();
};

bool stop_requested();
/// Asks for a stop as a signal would, or withdraws the request. A program that has its own handlers calls this.
void request_stop(bool wanted = true);
/// Work that cannot be resumed calls this now and then. It throws once a stop is requested.
void throw_if_stopped();
/// Whether a save was asked for since the last call.
bool take_save_request();

}  // namespace nacre::signals
