using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Playtell
{
    /// <summary>Predictions under way, and the last answers. They are not retried: a late one is of no use.</summary>
    sealed class Questions
    {
        const int MostWaiting = 4096, MostRemembered = 4096;

        sealed class Question
        {
            public Row Row;
            public string Json;
            public double AskedAt;
            public Func<bool> IsCaughtUp;
            public bool WasCaughtUp;
            public Promise<Prediction> Answer;
        }

        readonly Dictionary<string, Queue<Question>> waiting = new Dictionary<string, Queue<Question>>();
        readonly HashSet<string> asking = new HashSet<string>();
        readonly object gate = new object();
        readonly Settings settings;
        readonly Wire wire;
        readonly Loop loop;
        readonly Outbox outbox;
        readonly Reporter reporter;
        // When `recent` fills it becomes `older`, which forgets the players not asked about for longest.
        Dictionary<(string, string), Prediction> recent = new(), older = new();

        public Questions(Settings settings, Wire wire, Loop loop, Outbox outbox, Reporter reporter) =>
            (this.settings, this.wire, this.loop, this.outbox, this.reporter) =
                (settings, wire, loop, outbox, reporter);

        public Prediction Latest(string game, string player)
        {
            lock (gate)
                return recent.TryGetValue((game, player), out var last) || older.TryGetValue((game, player), out last)
                    ? last : null;
        }

        public Task<Prediction> Ask(string game, Query query)
        {
            var (row, askedAt) = (new Row(game, query), Clock.Now);
            return loop.Promise<Prediction>(answer =>
            {
                if (!waiting.TryGetValue(row.Game, out var queue)) waiting[row.Game] = queue = new Queue<Question>();
                if (queue.Count >= MostWaiting)
                    answer.Fail(new PlaytellException("resource_exhausted", "too many questions are waiting"));
                else if (!(row.ToJson(out var fault) is string json))
                    answer.Fail(new PlaytellException("invalid_argument", fault));
                else
                    queue.Enqueue(new Question
                    {
                        Row = row, Json = json, AskedAt = askedAt, Answer = answer,
                        IsCaughtUp = outbox.Hurry(row.Game),
                    });
            });
        }

        public void Tick()
        {
            foreach (var pair in waiting)
                while (IsReady(pair.Key, pair.Value) && asking.Add(pair.Key)) Send(pair.Key, pair.Value);
        }

        // A question waits for the decisions before it, but not through an outage.
        bool IsReady(string game, Queue<Question> queue) =>
            queue.Count > 0 && (queue.Peek().IsCaughtUp() || outbox.IsRetrying(game)
                || Clock.Now > queue.Peek().AskedAt + settings.Timeout.TotalSeconds / 2);

        void Send(string game, Queue<Question> queue)
        {
            var (rows, asked) = (new Rows(), new List<Question>());
            while (!rows.Full && IsReady(game, queue) && rows.TryAdd(queue.Peek().Row, queue.Peek().Json))
            {
                var question = queue.Dequeue();
                question.WasCaughtUp = question.IsCaughtUp();
                asked.Add(question);
            }
            var request = rows.Request(game, settings, "queries").Close('}');
            var deadline = asked[0].AskedAt + settings.Timeout.TotalSeconds;
            wire.Call("Predict", request.ToString(), "predictions", deadline, error =>
            {
                asking.Remove(game);
                foreach (var question in asked) question.Answer.Fail(error);
            }, reply =>
            {
                asking.Remove(game);
                reporter.Notices(game, reply);
                for (var row = 0; row < asked.Count; row++) Answer(game, asked[row], reply, row);
            });
        }

        void Answer(string game, Question question, Json reply, int row)
        {
            var answer = reply["predictions"].Items.ElementAtOrDefault(row);
            var prediction = new Prediction(answer, question.AskedAt, question.WasCaughtUp);
            if (prediction.Choice == "")
            {
                var notice = reply["notices"].Items
                    .FirstOrDefault(n => n["code"].Text == "invalid" && n["row"].Number == row);
                var why = $"{notice["field"].Text}: {notice["message"].Text}";
                question.Answer.Fail(new PlaytellException("invalid_argument", why));
                return;
            }
            lock (gate)
            {
                if (recent.Count >= MostRemembered) (older, recent) = (recent, new());
                recent[(game, question.Row.Player)] = prediction;
            }
            question.Answer.Keep(prediction);
        }
    }
}
