//! The tables of `results/README.md` are made from the published CSV files.
//! `UPDATE_FINDINGS=1 cargo test --test findings` writes them again.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

type Row = BTreeMap<String, String>;
type Table = Vec<Vec<String>>;

fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

fn rows(run: &str, file: &str) -> Vec<Row> {
    let path = root().join("results").join(run).join(file);
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn find<'a>(rows: &'a [Row], wanted: &[(&str, &str)]) -> Option<&'a Row> {
    rows.iter().find(|row| wanted.iter().all(|(column, value)| row[*column] == *value))
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// A figure, plus or minus the longer arm of its interval.
fn figure(row: &Row, column: &str, factor: f64, decimals: usize) -> String {
    let end = |end: &str| {
        number(row, &if row.contains_key(end) { end.to_owned() } else { format!("{column}_{end}") })
    };
    let value = number(row, column);
    let reach = (end("high") - value).max(value - end("low"));
    let sign = if value >= 0.0 && ["margin", "aivat_margin", "difference", "elo"].contains(&column)
    {
        "+"
    } else {
        ""
    };
    format!("{sign}{:.decimals$} ± {:.decimals$}", factor * value, factor * reach).replace('-', "−")
}

fn name(row: &Row) -> String {
    format!(
        "`{}`{}",
        row["agent"],
        if row["cheating"].contains("agent") { " (cheating)" } else { "" }
    )
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect()
}

fn best_first(mut rows: Vec<Row>, column: &str) -> Vec<Row> {
    rows.sort_by(|a, b| number(b, column).total_cmp(&number(a, column)));
    rows
}

fn pishti_ladder() -> Table {
    let summary = rows("pishti-ladder", "summary.csv");
    let row = |rating: &Row| {
        let against =
            |opponent| find(&summary, &[("agent", &rating["agent"]), ("opponent", opponent)]);
        let margins = ["safest", "learned", "expert"].map(|opponent| {
            against(opponent).map_or(String::new(), |row| figure(row, "margin", 1.0, 1))
        });
        [name(rating), figure(rating, "elo", 1.0, 0)].into_iter().chain(margins).collect()
    };
    let header =
        ["Agent", "Elo", "Margin against `safest`", "against `learned`", "against `expert`"];
    table(&header, best_first(rows("pishti-ladder", "ratings.csv"), "elo").iter().map(row))
}

fn luck_free() -> Table {
    let summary = rows("pishti-luck-free", "summary.csv");
    let row = |agent: &str| {
        let against =
            |opponent| find(&summary, &[("agent", agent), ("opponent", opponent)]).unwrap();
        let margins =
            ["weak", "strong"].map(|opponent| figure(against(opponent), "aivat_margin", 1.0, 2));
        [format!("`{agent}`")].into_iter().chain(margins).collect()
    };
    let agents = ["expert", "learned", "ismcts", "mc", "counter", "safest", "pimc", "greedy"];
    table(&["Agent", "Luck-free margin against `greedy`", "against `learned`"], agents.map(row))
}

fn pits_ladder() -> Table {
    let row = |row: &Row| {
        vec![name(row), figure(row, "points", 1.0, 2), figure(row, "win_rate", 100.0, 1)]
    };
    table(
        &["Agent", "Points a hand (par 0.6)", "Out first, %"],
        best_first(rows("pits-ladder", "summary.csv"), "points").iter().map(row),
    )
}

fn notes() -> Table {
    let comparisons = rows("pishti-notes", "comparisons.csv");
    let row = |note: &str| {
        let without = format!("counter:{note}=false");
        let worth = |opponent| {
            find(&comparisons, &[("agent", "counter"), ("other", &without), ("opponent", opponent)])
                .unwrap()
        };
        [format!("`{note}`")]
            .into_iter()
            .chain(
                ["safest", "greedy", "random"]
                    .map(|opponent| figure(worth(opponent), "difference", 1.0, 3)),
            )
            .collect()
    };
    table(
        &["Note", "Worth against `safest`", "against `greedy`", "against `random`"],
        ["count", "safe_lead", "save_jacks", "guard_pile", "last_take"].map(row),
    )
}

fn budget(run: &str, budgets: [&str; 3], column: &str) -> Table {
    let candidates: Vec<Row> =
        rows(run, "summary.csv").into_iter().filter(|row| row["agent"].contains(':')).collect();
    let row = |sweep: &[Row]| {
        let mut agent = sweep[0].clone();
        agent.get_mut("agent").unwrap().truncate(sweep[0]["agent"].find(':').unwrap());
        [name(&agent)]
            .into_iter()
            .chain(sweep.iter().map(|row| figure(row, column, 1.0, 2)))
            .collect()
    };
    table(&[&["Rollouts a decision"], &budgets[..]].concat(), candidates.chunks(3).map(row))
}

fn equal_time() -> Table {
    let games = [("pishti-equal-time", "aivat_margin"), ("pits-equal-time", "points")];
    let row = |agent: &str| {
        let cells = games.into_iter().flat_map(|(run, column)| {
            let own = |file| find(&rows(run, file), &[("agent", agent)]).unwrap().clone();
            let time = number(&own("timing.csv"), "cpu_microseconds_per_decision");
            [figure(&own("summary.csv"), column, 1.0, 2), format!("{time:.0}")]
        });
        [format!("`{agent}`")].into_iter().chain(cells).collect()
    };
    let header =
        ["Agent", "Pishti: margin", "µs a decision", "Pits: points (par 0.6)", "µs a decision"];
    table(&header, ["mc", "pimc", "ismcts", "learned", "expert"].map(row))
}

fn first_seat(runs: &[&str]) -> Vec<Row> {
    runs.iter().flat_map(|run| rows(run, "seats.csv")).filter(|row| row["seat"] == "0").collect()
}

fn first_mover() -> Table {
    let row = |row: &Row| {
        vec![name(row), figure(row, "margin", 1.0, 2), figure(row, "win_rate", 100.0, 2)]
    };
    let header = ["Both players", "First mover's margin", "Hands won, %"];
    let runs = ["pishti-first-mover", "pishti-first-mover-search", "pishti-first-mover-learned"];
    table(&header, first_seat(&runs).iter().map(row))
}

fn length() -> Table {
    let runs = ["hand", "101", "151"]
        .map(|length| rows(&format!("pishti-length-{length}"), "summary.csv"));
    let row = |pair: &Row| {
        let rates = runs.iter().map(|run| {
            find(run, &[("agent", &pair["agent"]), ("opponent", &pair["opponent"])]).unwrap()
        });
        [format!("{} over `{}`", name(pair), pair["opponent"])]
            .into_iter()
            .chain(rates.map(|row| figure(row, "win_rate", 100.0, 2)))
            .collect()
    };
    table(
        &["Won, %", "One hand", "A game to 101", "A game to 151"],
        runs[0].iter().step_by(2).map(row),
    )
}

fn depth() -> Table {
    const PLACES: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let details = rows("pits-depth", "details.csv");
    let row = |(agent, before): (&str, &str)| {
        let detail = |what| {
            find(&details, &[("agent", agent), ("measure", &format!("{what}_after_{before}"))])
                .unwrap()
        };
        let chances = PLACES.map(|place| figure(detail(place), "value", 100.0, 1));
        [format!("`{agent}`"), before.to_owned()]
            .into_iter()
            .chain(chances)
            .chain([figure(detail("points"), "value", 1.0, 3)])
            .collect()
    };
    let cases = ["counter", "greedy", "random"]
        .into_iter()
        .flat_map(|agent| PLACES.map(|before| (agent, before)));
    table(
        &["Five of", "After", "first, %", "second", "third", "fourth", "fifth", "Points"],
        cases.map(row),
    )
}

fn dealer() -> Table {
    let row =
        |row: &Row| vec![name(row), figure(row, "points", 1.0, 3), figure(row, "margin", 1.0, 3)];
    table(
        &["Five of", "Dealer's points (par 0.6)", "Lead over the others' mean"],
        first_seat(&["pits-dealer"]).iter().map(row),
    )
}

fn pairing(run: &str, step: usize) -> Table {
    let row = |row: &Row| {
        let reach = number(row, "margin_high") - number(row, "margin");
        let gain = number(row, "pairing_gain");
        vec![
            format!("{} against `{}`", name(row), row["opponent"]),
            format!("± {reach:.4}"),
            format!("± {:.4}", reach * gain.sqrt()),
            format!("{gain:.2}×"),
        ]
    };
    table(
        &["Table", "Interval of the margin", "On fresh deals", "Hands that those would need"],
        rows(run, "summary.csv").iter().step_by(step).map(row),
    )
}

/// Each agent with a copy of itself, and with `learned`.
fn partners() -> Table {
    let [copies, paired] = ["teams-copies", "teams-partners"].map(|run| rows(run, "summary.csv"));
    let learned = number(find(&copies, &[("agent", "learned")]).unwrap(), "margin");
    let row = |own: &Row| {
        let with_learned = find(&paired, &[("agent", &own["agent"])]).unwrap();
        let halfway = format!("{:+.2}", (number(own, "margin") + learned) / 2.0).replace('-', "−");
        vec![
            name(own),
            figure(own, "margin", 1.0, 2),
            figure(with_learned, "margin", 1.0, 2),
            halfway,
        ]
    };
    let header = [
        "Agent",
        "With a copy of itself",
        "With `learned`",
        "Halfway from its copies to `learned`'s",
    ];
    table(&header, copies.iter().step_by(2).map(row))
}

fn markdown(name: &str) -> String {
    let table = match name {
        "pishti-ladder" => pishti_ladder(),
        "pishti-luck-free" => luck_free(),
        "pits-ladder" => pits_ladder(),
        "notes" => notes(),
        "pishti-budget" => budget(name, ["100", "1,000", "10,000"], "aivat_margin"),
        "pits-budget" => budget(name, ["30", "300", "3,000"], "points"),
        "first-mover" => first_mover(),
        "equal-time" => equal_time(),
        "length" => length(),
        "depth" => depth(),
        "dealer" => dealer(),
        "pishti-pairing" => pairing(name, 2),
        "pits-pairing" => pairing(name, 1),
        "partners" => partners(),
        _ => panic!("there is no table {name}"),
    };
    let mut lines: Vec<String> =
        table.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("|---|{}\n", "---:|".repeat(table[0].len() - 1)));
    lines.concat()
}

/// The text with a new table after each `<!-- table: NAME -->`.
fn regenerated(text: &str) -> String {
    let mut lines = text.lines().peekable();
    let mut fresh = String::new();
    while let Some(line) = lines.next() {
        fresh.extend([line, "\n"]);
        if let Some(name) =
            line.strip_prefix("<!-- table: ").and_then(|rest| rest.strip_suffix(" -->"))
        {
            while lines.next_if(|line| line.starts_with('|')).is_some() {}
            fresh += &markdown(name);
        }
    }
    fresh
}

#[test]
fn the_tables_match_the_csv_files() {
    for page in ["results/README.md", "README.md"] {
        let text = fs::read_to_string(root().join(page)).unwrap();
        assert!(text.contains("<!-- table: "), "{page} has no table");
        if std::env::var_os("UPDATE_FINDINGS").is_some() {
            fs::write(root().join(page), regenerated(&text)).unwrap();
        } else {
            assert!(
                regenerated(&text) == text,
                "{page} has drifted: run UPDATE_FINDINGS=1 cargo test --test findings"
            );
        }
    }
}

/// Repeating a finished run prints it only if its experiment and every revision are today's.
#[test]
fn each_experiment_has_results_from_the_present_revisions() {
    let files =
        fs::read_dir(root().join("experiments")).unwrap().map(|entry| entry.unwrap().path());
    let experiments: Vec<PathBuf> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .collect();
    assert!(!experiments.is_empty());
    for experiment in experiments {
        let published = root().join("results").join(experiment.file_stem().unwrap());
        assert!(
            published.join("manifest.json").is_file(),
            "{} has no results",
            experiment.display()
        );
        let copy = tempfile::tempdir().unwrap();
        for file in
            fs::read_dir(&published).unwrap().flatten().filter(|entry| entry.path().is_file())
        {
            fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let output = Command::new(env!("CARGO_BIN_EXE_cardlab"))
            .arg("run")
            .arg(&experiment)
            .arg("--out")
            .arg(copy.path())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}: {}",
            experiment.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
