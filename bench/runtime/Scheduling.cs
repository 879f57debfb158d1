// scheduling.cpp on .NET.
using System.Threading.Channels;
using System.Threading.Tasks;
using static Bench;

static class Scheduling
{
    const uint Count = 10000;
    const int TreeDepth = 13;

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

    static async Task<uint> Tree(uint depth)
    {
        if (depth == 0) return 1;
        var left = Task.Run(() => Tree(depth - 1));
        var right = Task.Run(() => Tree(depth - 1));
        return Mix(await left, await right) + depth;
    }

    static async Task Produce(ChannelWriter<uint> channel)
    {
        for (uint i = 0; i < Count / 2; ++i) await channel.WriteAsync(i);
    }

    static async Task<uint> Consume(ChannelReader<uint> channel)
    {
        uint sum = 0;
        while (await channel.WaitToReadAsync())
            while (channel.TryRead(out uint item)) sum += item;
        return sum;
    }

    static async Task<uint> ThroughAChannel()
    {
        var channel = Channel.CreateBounded<uint>(64);
        var sums = Task.WhenAll(Task.Run(() => Consume(channel)), Task.Run(() => Consume(channel)));
        await Task.WhenAll(Task.Run(() => Produce(channel)), Task.Run(() => Produce(channel)));
        channel.Writer.Complete();
        uint[] both = await sums;
        return both[0] + both[1];
    }

    static void Main()
    {
        Run("run_in_turn", Count, () => RunInTurn().Result);
        Run("run_together", Count, () => RunTogether().Result);
        Run("when_all", Count, () => WhenAllOfSources().Result);
        Run("delay", Count, () => DelayTogether().Result);
        Run("fork_join", (2 << TreeDepth) - 2, () => Tree(TreeDepth).Result);
        Run("channel", Count, () => ThroughAChannel().Result);
    }
}
