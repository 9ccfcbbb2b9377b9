#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>
#include <locale>

namespace {

/// Ends the run with the line of counts that CI services look for.
class Totals final : public doctest::IReporter {
public:
    explicit Totals(const doctest::ContextOptions& /*options*/) {}

    void test_run_end(const doctest::TestRunStats& run) override {
        std::cout << run.numTestCasesPassingFilters - run.numTestCasesFailed << " passed, " << run.numTestCasesFailed
                  << " failed\n";
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData&) override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void test_case_end(const doctest::CurrentTestCaseStats&) override {}
    void test_case_exception(const doctest::TestCaseException&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData&) override {}
    void log_message(const doctest::MessageData&) override {}
    void test_case_skipped(const doctest::TestCaseData&) override {}
};

REGISTER_LISTENER("totals", 1, Totals);

}  // namespace

int main(int argc, char** argv) {
    try {
        // As a program that uses the library may.
        std::locale::global(std::locale(""));
    } catch (const std::runtime_error&) {
        std::cerr << "the environment names a locale that is not installed\n";
    }
    return doctest::Context(argc, argv).run();
}
