#include "tests/support/program.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>
#include <utility>

#include "core/schedule/stopwatch.h"
#include "core/text/words.h"

namespace nacre::test {

Program::Program(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                 const std::function<void()>& prepare) {
    const std::string output = streams_.write("output", "");
    const std::string messages = streams_.write("messages", "");
    std::vector<std::string> texts{NACRE_PROGRAM};
    texts.insert(texts.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });

    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    if (id_ > 0) return;
    dup2(open(output.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(open(messages.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    // The tests may themselves run under nohup.
    static_cast<void>(std::signal(SIGHUP, SIG_DFL));
    if (chdir(folder.c_str()) != 0) _exit(126);
    prepare();
    execv(pointers[0], pointers.data());
    _exit(127);
}

Program::~Program() {
    if (id_ == 0) return;
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Program::signal(int number) const {
    if (id_ > 0) kill(id_, number);
}

std::string Program::await(const std::string& text) const {
    std::string messages;
    wait_until([&] {
        siginfo_t ended{};
        waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT);
        messages = streams_.read("messages");
        if (messages.find(text) != std::string::npos) return true;
        if (ended.si_pid != 0) throw std::runtime_error("nacre ended before it said '" + text + "': " + messages);
        return false;
    });
    return messages;
}

Result Program::finish() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams_.read("output"),
            streams_.read("messages")};
}

std::vector<std::string> words(const std::string& line) {
    const std::vector<std::string_view> parts = split(line, " ");
    return {parts.begin(), parts.end()};
}

Result run(const Folder& folder, const std::string& line) { return Program(folder.path(), words(line)).finish(); }

void wait_until(const std::function<bool()>& condition) {
    for (const Stopwatch stopwatch; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
        if (stopwatch.seconds() > 60) throw std::runtime_error("waited a minute in vain");
    }
}

}  // namespace nacre::test
