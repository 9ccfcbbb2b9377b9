#include <future>

#include "app/job/signals.h"
#include "io/files.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

/// Carries messages from the threads that make them to the one that may call Python.
class Mailbox {
public:
    Console::Listener listener() {
        return [this](Console::Message kind, const std::string& text) {
            const std::scoped_lock lock(mutex_);
            messages_.emplace_back(kind, text);
        };
    }

    void deliver() {
        std::unique_lock lock(mutex_);
        const auto messages = std::exchange(messages_, {});
        lock.unlock();
        constexpr std::array methods{"note", "warn", "progress"};
        for (const auto& [kind, text] : messages) display_.attr(methods[static_cast<size_t>(kind)])(to_python(text));
    }

    void close() const { display_.attr("clear")(); }

private:
    nb::object display_ = nb::module_::import_("nacre._messages").attr("Display")();
    std::mutex mutex_;
    std::vector<std::pair<Console::Message, std::string>> messages_;
};

}  // namespace

void run(const std::function<void(Console&)>& work, bool is_quiet) {
    // The GIL guards it. A request to stop reaches all the work in the process, and lasts until that has ended.
    static int running = 0;
    Mailbox mailbox;
    Console console(is_quiet, mailbox.listener());
    std::future<void> done = std::async(std::launch::async, [&] { work(console); });
    ++running;
    std::exception_ptr interruption;
    for (bool is_done = false; !is_done;) {
        {
            const nb::gil_scoped_release released;
            is_done = done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
        }
        try {
            mailbox.deliver();
            if (!is_done && PyErr_CheckSignals() != 0) throw nb::python_error();
        } catch (const nb::python_error&) {
            if (!interruption) interruption = std::current_exception();
            if (!is_done) signals::request_stop();
        }
    }
    if (--running == 0) signals::request_stop(false);
    mailbox.close();
    try {
        done.get();
    } catch (const OutputError&) {
        // A save that has failed matters more than why the work stopped.
        throw;
    } catch (...) {
        if (!interruption) throw;
    }
    if (interruption) std::rethrow_exception(interruption);
}

}  // namespace nacre::python
