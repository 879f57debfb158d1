// scheduling.cpp on .NET.
using System.Threading.Tasks;
using static Bench;

static class Scheduling
{
    const uint Count = 10000;

    static uint ChecksumOf(uint[] values)
    {
        uint hash = 1;
        foreach (uint value in values) hash = Mix(hash, value);
        return hash;
    }

    static async Task<uint> RunInTurn()
    {
        uint hash = 1;
        for (uint i = 0; i < Count; ++i) hash = await Task.Run(() => Mix(hash, i));
        return hash;
    }

    static async Task<uint> RunTogether()
    {
        var tasks = new Task<uint>[Count];
        for (uint i = 0; i < Count; ++i)
        {
            uint own = i;
            tasks[i] = Task.Run(() => own * own);
        }
        return ChecksumOf(await Task.WhenAll(tasks));
    }

    static async Task<uint> WhenAllOfSources()
    {
        var sources = new TaskCompletionSource<uint>[Count];
        var tasks = new Task<uint>[Count];
        for (uint i = 0; i < Count; ++i) tasks[i] = (sources[i] = new()).Task;
        var all = Task.WhenAll(tasks);
        for (uint i = 0; i < Count; ++i) sources[i].SetResult(i);
        return ChecksumOf(await all);
    }

    static async Task<uint> AfterAMillisecond(uint value)
    {
        await Task.Delay(1);
        return value;
    }

    static async Task<uint> DelayTogether()
    {
        var tasks = new Task<uint>[Count];
        for (uint i = 0; i < Count; ++i) tasks[i] = AfterAMillisecond(i);
        return ChecksumOf(await Task.WhenAll(tasks));
    }

    static void Main()
    {
        Run("run_in_turn", Count, () => RunInTurn().Result);
        Run("run_together", Count, () => RunTogether().Result);
        Run("when_all", Count, () => WhenAllOfSources().Result);
        Run("delay", Count, () => DelayTogether().Result);
    }
}
