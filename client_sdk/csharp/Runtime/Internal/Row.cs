using System;
using System.Collections.Generic;
using System.Text;
using Cells = System.Collections.Generic.KeyValuePair<string, Playtell.Value>;

namespace Playtell
{
    /// <summary>A copy of an observation or a query. The game's thread only copies; the loop writes the JSON.</summary>
    sealed class Row
    {
        const int MostOptions = 256, MostIdBytes = 256, MostCharacters = 1 << 20;
        const long UnixEpochTicks = 621_355_968_000_000_000;

        public readonly string Game, Player;
        readonly string session, action, choice;
        readonly Cells[] features, outcomes;
        readonly (string Action, string Id, Cells[] Factors)[] options;
        readonly string[] recent;
        readonly ulong? seed;
        readonly long ticks = DateTime.UtcNow.Ticks;

        public Row(string game, Situation situation)
        {
            (Game, Player, session) = (game ?? "", situation?.Player ?? "", situation?.Session);
            features = Copy(situation?.Features);
            if (situation?.Options is List<Option> offered)
            {
                options = new (string, string, Cells[])[offered.Count];
                for (var at = 0; at < options.Length; at++)
                    options[at] = (offered[at]?.Action, offered[at]?.Id, Copy(offered[at]?.Factors));
            }
            if (situation is Observation observation)
            {
                (action, choice, outcomes) = (observation.Action, observation.Choice, Copy(observation.Outcomes));
                ticks = observation.Time?.UtcTicks ?? ticks;
            }
            else if (situation is Query query) (recent, seed) = (query.Recent?.ToArray(), query.Seed);
        }

        /// <summary>Null with a fault if the row would be misread, or would get its whole batch refused.</summary>
        public string ToJson(out string fault)
        {
            fault = Names.FaultOf(this);
            if (options != null && (options.Length == 0 || options.Length > MostOptions))
                fault = $"options: expected 1 to {MostOptions} options, or null for all actions";
            var json = new JsonWriter().Open('{').Field("player", Player).Field("session", session);
            json.Name("time").Number((ticks - UnixEpochTicks) / (double)TimeSpan.TicksPerSecond);
            json.Field("action", Id(action, ref fault)).Field("choice", Id(choice, ref fault));
            Write(json, "features", features, ref fault);
            Write(json, "outcomes", outcomes, ref fault);
            if (options != null)
            {
                json.Name("options").Open('[');
                foreach (var option in options)
                {
                    json.Open('{').Field("action", Id(option.Action, ref fault)).Field("id", Id(option.Id, ref fault));
                    Write(json, "factors", option.Factors, ref fault);
                    json.Close('}');
                }
                json.Close(']');
            }
            if (recent != null)
            {
                json.Name("recent").Open('[');
                foreach (var context in recent) json.Text(context);
                json.Close(']');
            }
            var text = json.Field("seed", seed?.ToString()).Close('}').ToString();
            if (text.Length > MostCharacters) fault = "the decision is over the limit of 1 MiB";
            return fault == null ? text : null;
        }

        public void AddNamesTo(Names names)
        {
            Add(features, names.Features);
            Add(outcomes, names.Outcomes);
            if (options == null) return;
            foreach (var option in options) Add(option.Factors, names.Factors);
        }

        static void Add(Cells[] cells, HashSet<string> names)
        {
            foreach (var cell in cells ?? Array.Empty<Cells>()) names.Add(cell.Key);
        }

        static Cells[] Copy(Values values)
        {
            if (values == null) return null;
            var cells = new Cells[values.Count];
            ((ICollection<Cells>)values).CopyTo(cells, 0);
            return cells;
        }

        static void Write(JsonWriter json, string field, Cells[] cells, ref string fault)
        {
            if (cells == null) return;
            json.Name(field).Open('{');
            foreach (var cell in cells) cell.Value.WriteTo(json.Name(Id(cell.Key, ref fault)));
            json.Close('}');
        }

        static string Id(string text, ref string fault)
        {
            if (text != null && Encoding.UTF8.GetByteCount(text) > MostIdBytes)
                fault = $"a name or id is over the limit of {MostIdBytes} bytes";
            return text;
        }
    }

    /// <summary>The distinct names in some rows, which the service limits for a whole request.</summary>
    sealed class Names
    {
        const int MostFeatures = 512, MostFactors = 64, MostOutcomes = 64;

        // Used again for each row, to spare the garbage collector.
        [ThreadStatic] static Names ofOneRow;

        public readonly HashSet<string> Features = new(), Factors = new(), Outcomes = new();

        public string Fault =>
            Over("features", Features, MostFeatures) ?? Over("factors", Factors, MostFactors)
            ?? Over("outcomes", Outcomes, MostOutcomes);

        public static string FaultOf(Row row)
        {
            var names = ofOneRow ??= new Names();
            names.Features.Clear();
            names.Factors.Clear();
            names.Outcomes.Clear();
            row.AddNamesTo(names);
            return names.Fault;
        }

        static string Over(string field, HashSet<string> names, int most) =>
            names.Count > most ? $"{field}: over the limit of {most} names" : null;
    }

    /// <summary>Rows on their way into one request.</summary>
    sealed class Rows
    {
        // With one more row of the greatest size, at three bytes a character, a request stays under 4 MiB.
        const int MostRows = 256, MostCharacters = 1 << 18;

        readonly StringBuilder json = new StringBuilder();
        readonly Names names = new Names();

        public int Count { get; private set; }
        public bool Full => Count >= MostRows || json.Length >= MostCharacters;

        /// <summary>False if the row's names do not fit, which ends this request. A first row always fits.</summary>
        public bool TryAdd(Row row, string rowJson)
        {
            row.AddNamesTo(names);
            if (Count > 0 && names.Fault != null) return false;
            json.Append(Count++ > 0 ? "," : "").Append(rowJson);
            return true;
        }

        /// <summary>The request, with its object left open for more fields.</summary>
        public JsonWriter Request(string game, Settings settings, string field)
        {
            var request = new JsonWriter().Open('{').Field("game", game).Field("on_invalid", "skip");
            if (settings.SpecVersions.TryGetValue(game, out var version)) request.Name("spec_version").Number(version);
            return request.Name(field).Open('[').Raw(json.ToString()).Close(']');
        }
    }
}
