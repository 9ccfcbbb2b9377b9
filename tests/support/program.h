#pragma once

// The nacre program, run as a user runs it.

#include <sys/resource.h>
#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/folder.h"

namespace nacre::test {

struct Result {
    /// The exit status, or 128 plus the signal that ended it.
    int status;
    std::string output;
    std::string messages;
};

/// A running nacre. It is killed if it is still running at the end.
class Program {
public:
    /// Runs in `folder`. `prepare` is called in the new process, before the program starts.
    Program(
        const std::filesystem::path& folder, const std::vector<std::string>& arguments,
        const std::function<void()>& prepare = [] {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    pid_t id() const { return id_; }
    void signal(int number) const;
    /// Waits until its messages hold this text, and returns them. Throws if it ends first.
    std::string await(const std::string& text) const;
    Result finish();

private:
    Folder streams_;
    pid_t id_;
};

/// The words of a command line that quotes nothing.
std::vector<std::string> words(const std::string& line);

Result run(const Folder& folder, const std::string& line);

/// Throws if the condition has not come true within a minute.
void wait_until(const std::function<bool()>& condition);

}  // namespace nacre::test
