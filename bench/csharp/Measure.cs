// Timing, by the method of measure.h. .NET counts the bytes that it allocates, but not the calls.
using System;
using System.Diagnostics;

static class Bench
{
    public static uint Mix(uint hash, uint value) => (hash * 33) ^ value;

    // Measures `workload`, which performs `ops` operations and returns their checksum. It repeats
    // for a second, so that the best time is that of the JIT's last tier.
    public static void Run(string name, double ops, Func<uint> workload)
    {
        uint checksum = workload();
        double best = double.MaxValue;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < 1;)
        {
            long start = Stopwatch.GetTimestamp();
            uint result = workload();
            best = Math.Min(best, Stopwatch.GetTimestamp() - start);
            if (result != checksum)
                throw new InvalidOperationException($"{name}: the checksum changed between repetitions");
        }

        long before = GC.GetTotalAllocatedBytes(precise: true);
        workload();
        long bytes = GC.GetTotalAllocatedBytes(precise: true) - before;
        double nanoseconds = best * 1e9 / Stopwatch.Frequency;
        Console.WriteLine(
            $"{name} ns_per_op={nanoseconds / ops:F3} bytes_per_op={bytes / ops:F3} checksum={checksum}");
    }
}
