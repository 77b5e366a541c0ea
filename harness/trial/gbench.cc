#include "harness/trial/gbench.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <sstream>
#include <vector>

struct gbench_timer {
    benchmark::State &state;
};

namespace
{

// Keeps the result, and silences the console banner.
class LastRun : public benchmark::BenchmarkReporter
{
  public:
    explicit LastRun(gbench_run *run) : run_(run)
    {
    }

    bool ReportContext(const Context &) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        const Run &last = runs.back();
        *run_ = {last.iterations, last.GetAdjustedRealTime(), last.GetAdjustedCPUTime()};
    }

  private:
    gbench_run *run_;
};

} // namespace

bool gbench_measure(gbench_body body, void *context, int64_t iterations, double min_seconds,
                    gbench_run *run)
{
    // Track failure ourselves, because the field that reports an error differs between library
    // versions.
    bool failed = false;
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
    auto *trial = benchmark::RegisterBenchmark("trial", [&](benchmark::State &state) {
        gbench_timer timer{state};
        while (state.KeepRunningBatch(state.max_iterations)) {
            state.PauseTiming();
            double seconds = body(context, &timer, state.max_iterations);
            state.ResumeTiming();
            if (seconds < 0) {
                failed = true;
                state.SkipWithError("failed");
                break;
            }
            state.SetIterationTime(seconds);
        }
    });
    trial->UseManualTime()->MeasureProcessCPUTime()->Unit(benchmark::kNanosecond);
    if (iterations > 0)
        trial->Iterations(iterations);
    else
        trial->MinTime(min_seconds);

    char program[] = "poolbench";
    char *argv[] = {program, nullptr};
    int argc = 1;
    benchmark::Initialize(&argc, argv);
    LastRun reporter(run);
    size_t ran = benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    return ran == 1 && !failed;
}

void gbench_timer_set(gbench_timer *timer, bool running)
{
    if (running)
        timer->state.ResumeTiming();
    else
        timer->state.PauseTiming();
}

char *gbench_empty_report(const char *executable)
{
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    benchmark::BenchmarkReporter::Context::executable_name = executable;
    reporter.ReportContext(benchmark::BenchmarkReporter::Context());
    reporter.Finalize();
    return strdup(text.str().c_str());
}
