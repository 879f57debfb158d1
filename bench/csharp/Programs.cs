// The six coroutine programs in C#, with the same checksums. They return ValueTask, which is the
// faster choice where a task finishes at once.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static Bench;

// A first-in, first-out queue of continuations. Awaiting it moves the caller to the back.
sealed class RunQueue : ICriticalNotifyCompletion
{
    readonly Queue<Action> waiting = new();

    public RunQueue GetAwaiter() => this;
    public bool IsCompleted => false;
    public void OnCompleted(Action continuation) => waiting.Enqueue(continuation);
    public void UnsafeOnCompleted(Action continuation) => waiting.Enqueue(continuation);
    public void GetResult() { }

    public void Run()
    {
        while (waiting.TryDequeue(out var continuation)) continuation();
    }
}

static class Programs
{
#pragma warning disable CS1998 // An async method that never awaits is what is measured.
    static async ValueTask<uint> Child(uint hash, uint value) => Mix(hash, value);
#pragma warning restore CS1998

    static async ValueTask<uint> Ready(uint hash, uint count)
    {
        for (uint i = 0; i < count; ++i) hash = await Child(hash, i);
        return hash;
    }

    static async ValueTask<uint> Level8(RunQueue queue, uint x)
    {
        await queue;
        return x + 8;
    }

    static async ValueTask<uint> Level7(RunQueue queue, uint x) => Mix(await Level8(queue, x + 7), x);
    static async ValueTask<uint> Level6(RunQueue queue, uint x) => Mix(await Level7(queue, x + 6), x);
    static async ValueTask<uint> Level5(RunQueue queue, uint x) => Mix(await Level6(queue, x + 5), x);
    static async ValueTask<uint> Level4(RunQueue queue, uint x) => Mix(await Level5(queue, x + 4), x);
    static async ValueTask<uint> Level3(RunQueue queue, uint x) => Mix(await Level4(queue, x + 3), x);
    static async ValueTask<uint> Level2(RunQueue queue, uint x) => Mix(await Level3(queue, x + 2), x);
    static async ValueTask<uint> Level1(RunQueue queue, uint x) => Mix(await Level2(queue, x + 1), x);

    static async ValueTask<uint> Driver(RunQueue queue, uint hash, uint count)
    {
        for (uint i = 0; i < count; ++i) hash = Mix(hash, await Level1(queue, i));
        return hash;
    }

    static uint Chain(uint seed, uint count)
    {
        var queue = new RunQueue();
        var driver = Driver(queue, seed, count);
        queue.Run();
        return driver.Result;
    }

    static IEnumerable<uint> CountFrom(uint first, uint length)
    {
        for (uint i = 0; i < length; ++i) yield return first + i;
    }

    static IEnumerable<uint> Filter(IEnumerable<uint> source, Func<uint, bool> keep)
    {
        foreach (uint value in source)
            if (keep(value)) yield return value;
    }

    static IEnumerable<uint> Map(IEnumerable<uint> source, Func<uint, uint> transform)
    {
        foreach (uint value in source) yield return transform(value);
    }

    static uint Pipeline(uint count, uint mask, uint factor)
    {
        uint hash = 1;
        var kept = Filter(CountFrom(0, count), value => (value & mask) != 0);
        foreach (uint value in Map(kept, value => value * factor)) hash = Mix(hash, value);
        return hash;
    }

    static uint ShortGenerators(uint count, uint length)
    {
        uint hash = 1;
        for (uint i = 0; i < count; ++i)
            foreach (uint value in CountFrom(i, length)) hash = Mix(hash, value);
        return hash;
    }

    static async ValueTask<uint> Player(RunQueue queue, StrongBox<uint> ball, uint seed, uint rounds)
    {
        uint first = 0, second = 0;
        uint a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4;
        try
        {
            for (uint round = 0; round < rounds; ++round)
            {
                await queue;
                a += ball.Value;
                b ^= a;
                c += b;
                d ^= c;
                e += d;
                first += c;
                second += e;
                ball.Value = Mix(ball.Value, seed + round);
            }
            return a + b + c + d + e;
        }
        finally
        {
            ball.Value = Mix(Mix(ball.Value, second), first);
        }
    }

    static uint PingPong(uint seed, uint rounds)
    {
        var queue = new RunQueue();
        var ball = new StrongBox<uint>(seed);
        var ping = Player(queue, ball, seed, rounds);
        var pong = Player(queue, ball, seed + 100, rounds);
        queue.Run();
        return Mix(Mix(ball.Value, ping.Result), pong.Result);
    }

    static async ValueTask<uint> Fib(uint n) => n < 2 ? n : await Fib(n - 1) + await Fib(n - 2);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static uint Opaque(uint value) => value;

    static void Main()
    {
        Run("ready", 10000, () => Ready(Opaque(1), Opaque(10000)).Result);
        Run("chain", 1000, () => Chain(Opaque(1), Opaque(1000)));
        Run("pipeline", 10000, () => Pipeline(Opaque(10000), Opaque(3), Opaque(7)));
        Run("short_generators", 10000, () => ShortGenerators(Opaque(10000), Opaque(4)));
        Run("pingpong", 10000, () => PingPong(Opaque(1), Opaque(5000)));
        Run("fib", 242785, () => Fib(Opaque(25)).Result);
    }
}
