// Shell completion. The shells' scripts only ask the program, so they know every command, option and plugin.
#include <fmt/format.h>

#include <map>

#include "app/cli/commands.h"
#include "core/scene/registry.h"

namespace nacre::cli {
namespace {

constexpr const char* bash_script = R"script(_nacre() {
    local IFS=$'\n'
    COMPREPLY=($(compgen -W "$("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)" -- "$2"))
}
complete -o default -F _nacre nacre
)script";

constexpr const char* zsh_script = R"script(_nacre() {
    local -a found=(${(f)"$($words[1] complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    compadd -a found || _files
}
compdef _nacre nacre
)script";

constexpr const char* fish_script =
    "complete -c nacre -a '(nacre complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'\n";

/// Prints what may stand in the place of the last word, one to a line. Where that is a file, it prints nothing.
void print_candidates(const CLI::App& app, const std::vector<std::string>& words) {
    const CLI::App* command = &app;
    const auto subcommands = [&] {
        return command->get_subcommands([](const CLI::App* one) { return !one->get_group().empty(); });
    };
    for (size_t i = 0; i + 1 < words.size(); ++i) {
        for (const CLI::App* inner : subcommands()) {
            if (inner->get_name() == words[i]) command = inner;
        }
    }
    const std::string before = words.size() > 1 ? words[words.size() - 2] : "";
    if (before == "--integrator" || before == "--sampler" || before == "--tonemap") {
        for (const Plugin* plugin : plugins_of_kind(before.substr(2))) fmt::print("{}\n", plugin->name);
    } else if (command->get_name() == "completion") {
        fmt::print("bash\nfish\nzsh\n");
    } else if (!words.empty() && words.back().starts_with('-')) {
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames()) fmt::print("--{}\n", name);
        }
    } else {
        for (const CLI::App* inner : subcommands()) fmt::print("{}\n", inner->get_name());
    }
}

}  // namespace

void add_completion_commands(CLI::App& app) {
    static const std::map<std::string, std::string> scripts{
        {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
    CLI::App& completion =
        *app.add_subcommand("completion", "Prints the script with which a shell completes commands and options");
    completion.footer("Example: source <(nacre completion bash)");
    const CLI::Option* shell = completion.add_option("shell")
                                   ->description("bash, zsh or fish")
                                   ->check(CLI::IsMember({"bash", "zsh", "fish"}))
                                   ->required();
    completion.callback([shell] { fmt::print("{}", scripts.at(shell->as<std::string>())); });

    const auto words = std::make_shared<std::vector<std::string>>();
    CLI::App& complete = *app.add_subcommand("complete")->group("");
    complete.add_option("words", *words);
    complete.callback([&app, words] { print_candidates(app, *words); });
}

}  // namespace nacre::cli
