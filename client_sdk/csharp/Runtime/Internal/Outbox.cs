using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Playtell
{
    /// <summary>A request that is sent, unchanged, until the service takes or refuses it.</summary>
    sealed class Batch
    {
        public string Game, Body, Path;
        public int Rows;
    }

    /// <summary>Decisions not yet acknowledged. Each game has one batch in flight, which keeps them in order.</summary>
    sealed class Outbox
    {
        const double Linger = 0.05, MostUnsaved = 2, FirstPause = 0.1, LongestPause = 10;
        static readonly string[] Final =
            { "invalid_argument", "not_found", "already_exists", "permission_denied", "failed_precondition" };

        sealed class Lane
        {
            public readonly Queue<Batch> Sealed = new Queue<Batch>();
            public Rows Open = new Rows();
            public double OpenedAt, RetryAt, Pause;
            public long Taken, Awaited, Settled;
            public bool Sending;
            public string Credential;
        }

        readonly string producer = Guid.NewGuid().ToString("N");
        readonly Random jitter = new Random(Guid.NewGuid().GetHashCode());
        readonly Dictionary<string, Lane> lanes = new Dictionary<string, Lane>();
        readonly List<(Func<bool> IsSent, double Deadline, Action<PlaytellException> Failed, Action Sent)>
            waiting = new();
        readonly object gate = new object();
        readonly Settings settings;
        readonly Wire wire;
        readonly Reporter reporter;
        readonly OutboxFolder folder;
        List<Row> added = new List<Row>(), spare = new List<Row>();
        int queued;
        long dropped, sequence;
        bool closed;

        public Outbox(Settings settings, Wire wire, Reporter reporter)
        {
            (this.settings, this.wire, this.reporter) = (settings, wire, reporter);
            if (settings.OutboxFolder != null) folder = new OutboxFolder(settings.OutboxFolder, producer, reporter);
        }

        public int Queued => Volatile.Read(ref queued);
        public long Dropped => Interlocked.Read(ref dropped);

        /// <summary>The one method that the game's threads call.</summary>
        public bool Add(string game, Observation observation)
        {
            var fault = closed ? "the client is closed"
                : Queued >= settings.MaxQueued ? "the queue is full"
                : observation?.Options?.Count == 0 ? "options: expected at least one, or null for all actions"
                : null;
            if (fault == null)
            {
                var row = new Row(game, observation);
                lock (gate)
                    if (!closed)
                    {
                        added.Add(row);
                        Interlocked.Increment(ref queued);
                        return true;
                    }
            }
            Drop(1, fault ?? "the client is closed");
            return false;
        }

        public void Load()
        {
            foreach (var batch in folder?.Load() ?? new List<Batch>())
            {
                var lane = LaneOf(batch.Game);
                lane.Sealed.Enqueue(batch);
                lane.Taken += batch.Rows;
                Interlocked.Add(ref queued, batch.Rows);
            }
        }

        /// <summary>Hurries the game's decisions queued so far. The result tells when they are settled.</summary>
        public Func<bool> Hurry(string game)
        {
            TakeAdded();
            var lane = LaneOf(game);
            var mark = lane.Awaited = lane.Taken;
            return () => lane.Settled >= mark;
        }

        public bool IsRetrying(string game) => LaneOf(game).Pause > 0;

        /// <summary>Waits for the decisions queued so far in one game, or in all if it is null.</summary>
        public void WhenSent(string game, double deadline, Action<PlaytellException> failed, Action sent)
        {
            TakeAdded();
            var games = lanes.Keys.Where(name => game == null || name == game).ToList().ConvertAll(Hurry);
            waiting.Add((() => games.All(isSent => isSent()), deadline, failed, sent));
        }

        public void Tick()
        {
            TakeAdded();
            foreach (var pair in lanes)
            {
                var (game, lane) = (pair.Key, pair.Value);
                var age = Clock.Now - lane.OpenedAt;
                var isDue = age >= Linger || lane.Awaited > lane.Settled;
                if (lane.Sealed.Count == 0 ? isDue : folder != null && age >= MostUnsaved) Seal(game, lane);
                if (lane.Sending || lane.Sealed.Count == 0) continue;
                if (Clock.Now >= lane.RetryAt || lane.Credential != wire.Credential) Send(lane);
            }
            for (var at = waiting.Count - 1; at >= 0; at--)
            {
                var waiter = waiting[at];
                if (!waiter.IsSent() && Clock.Now < waiter.Deadline) continue;
                waiting.RemoveAt(at);
                if (waiter.IsSent()) waiter.Sent();
                else waiter.Failed(PlaytellException.Late());
            }
        }

        public void Close()
        {
            lock (gate) closed = true;
            TakeAdded();
            foreach (var pair in lanes)
            {
                Seal(pair.Key, pair.Value);
                var unsaved = pair.Value.Sealed.Where(batch => batch.Path == null);
                Drop(unsaved.Sum(batch => batch.Rows), "unsent at the close");
                pair.Value.Pause = LongestPause; // so that no question waits for the lane
            }
            queued = 0;
            foreach (var waiter in waiting) waiter.Failed(PlaytellException.Closed());
        }

        Lane LaneOf(string game) => lanes.TryGetValue(game, out var lane) ? lane : lanes[game] = new Lane();

        void TakeAdded()
        {
            lock (gate) (added, spare) = (spare, added);
            foreach (var row in spare)
            {
                if (!(row.ToJson(out var fault) is string json))
                {
                    Drop(1, fault);
                    Interlocked.Decrement(ref queued);
                    continue;
                }
                var lane = LaneOf(row.Game);
                while (!lane.Open.TryAdd(row, json)) Seal(row.Game, lane);
                if (lane.Open.Count == 1) lane.OpenedAt = Clock.Now;
                lane.Taken++;
                if (lane.Open.Full) Seal(row.Game, lane);
            }
            spare.Clear();
        }

        void Seal(string game, Lane lane)
        {
            if (lane.Open.Count == 0) return;
            var request = lane.Open.Request(game, settings, "observations");
            request.Field("producer", producer).Name("sequence").Number(++sequence).Close('}');
            var batch = new Batch { Game = game, Rows = lane.Open.Count, Body = request.ToString() };
            lane.Open = new Rows();
            lane.Sealed.Enqueue(batch);
            folder?.Save(batch);
        }

        void Send(Lane lane)
        {
            var batch = lane.Sealed.Peek();
            (lane.Sending, lane.Credential) = (true, wire.Credential);
            wire.Call("Observe", batch.Body, "accepted", Clock.After(settings.Timeout), error =>
            {
                if (Final.Contains(error.Code))
                {
                    Drop(batch.Rows, $"{batch.Game}: {error.Message}", batch.Game + error.Code);
                    Settle(lane);
                    return;
                }
                if (error.Code != "canceled")
                    reporter.Once("retry " + error.Code, "holding decisions: " + error.Message);
                lane.Pause = Math.Min(Math.Max(2 * lane.Pause, FirstPause), LongestPause);
                (lane.Sending, lane.RetryAt) = (false, Clock.Now + lane.Pause * (1 + jitter.NextDouble()) / 2);
            }, reply =>
            {
                reporter.Notices(batch.Game, reply);
                Interlocked.Add(ref dropped, reply["notices"].Items.Count(notice => notice["code"].Text == "invalid"));
                Settle(lane);
            });
        }

        void Settle(Lane lane)
        {
            var batch = lane.Sealed.Dequeue();
            folder?.Remove(batch);
            (lane.Sending, lane.Pause, lane.RetryAt) = (false, 0, 0);
            lane.Settled += batch.Rows;
            Interlocked.Add(ref queued, -batch.Rows);
        }

        void Drop(int rows, string reason, string kind = null)
        {
            if (rows == 0) return;
            Interlocked.Add(ref dropped, rows);
            reporter.Once(kind ?? reason, "dropping decisions: " + reason);
        }
    }
}
