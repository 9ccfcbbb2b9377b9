#include <iostream>

#include "app/cli/commands.h"
#include "app/features.h"
#include "app/plugins.h"
#include "io/file_guard.h"

namespace {

int fail(const std::string& message, int status) {
    std::cerr << "nacre: " << message << '\n';
    return status;
}

int parse_and_run(int argc, char** argv) {
    const nacre::FileGuard guard;
    CLI::App app("Nacre, a physically based path tracer", "nacre");
    app.set_version_flag("--version", nacre::describe_build);
    app.require_subcommand(0, 1);
    app.footer("Example: nacre render scenes/cornell.xml -o cornell.png");
    nacre::cli::add_render_commands(app);
    nacre::cli::add_shard_commands(app);
    nacre::cli::add_compare_commands(app);
    nacre::cli::add_inspect_commands(app);
    nacre::cli::add_file_commands(app);
    nacre::cli::add_image_commands(app);
    nacre::cli::add_bsdf_commands(app);
    nacre::cli::add_completion_commands(app);
    nacre::load_plugins_on_path();
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (!app.get_subcommands().empty()) return 0;
    std::cerr << app.help();
    return 2;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return parse_and_run(argc, argv);
    } catch (const nacre::cli::Exit& exit) {
        return exit.status;
    } catch (const nacre::InputError& error) {
        return fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 1);
    } catch (...) {
        return fail(nacre::message_of_foreign_exception(), 1);
    }
}
