use std::{cmp::Ordering, fs};

use super::*;
use crate::{
    results::{
        Basis, Finding,
        testing::{experiment, play, seeded},
    },
    stats::Estimate,
    testing::for_each_corruption,
};

/// The intervals in a text, as they are written there.
fn intervals(text: &str) -> Vec<[f64; 2]> {
    let interval = |rest: &str| {
        let (low, high) = rest[..rest.find([')', ';']).unwrap()].split_once(" to ").unwrap();
        [low, high].map(|end| end.trim_end_matches('%').parse().unwrap())
    };
    text.split("95% interval ").skip(1).map(interval).collect()
}

/// Reads the verdict as a person would, and checks that its figures alone lead to its claim.
#[test]
fn the_evidence_quoted_is_what_decided_the_verdict() {
    let mut seen = std::collections::HashSet::new();
    for command in [
        "pits counter greedy --hands 50",
        "pits counter greedy random --hands 25",
        "pishti counter safest greedy --games 16",
        "pits counter greedy --against random c=greedy --hands 50",
        "pishti counter safest --against random greedy --hands 60",
        "pishti safest --against counter greedy random --hands 40",
        "pits counter greedy --mixed --hands 60",
    ] {
        for results in seeded(command, 20) {
            let finding = results.findings().remove(0);
            let words::Statement { claim, grounds } = results.statement(finding.clone());
            let grounds = grounds.join("; ");
            let duels = match finding {
                Finding::Lone(mut duels) => {
                    duels.sort_by_key(|duel| [1, 2, 0][(duel.order as i8 + 1) as usize]);
                    duels
                }
                Finding::RoundRobin(duels) | Finding::Candidates(duels) => {
                    let worst = duels.into_iter().min_by_key(|duel| duel.order).unwrap();
                    assert_eq!(
                        claim.contains("is stronger than") || claim.contains("strongest"),
                        worst.order.is_gt()
                    );
                    vec![worst]
                }
                other => panic!("{other:?}"),
            };
            let mut quoted = intervals(&grounds).into_iter();
            for duel in duels {
                let favours = duel.evidence.iter().map(|figure| {
                    let [low, high] = quoted.next().unwrap();
                    let (null, is_doubtful) = match figure.basis {
                        Basis::Lead { p_holm, .. } => (0.0, p_holm.unwrap() >= 0.05),
                        Basis::Seating { p_holm } => (
                            figure.metric.factor() * figure.metric.par(&results.experiment),
                            p_holm >= Some(0.05),
                        ),
                        Basis::Side(_) => unreachable!("none of these is self-play"),
                    };
                    let side =
                        if is_doubtful { 0 } else { i8::from(low > null) - i8::from(high < null) };
                    if figure.agent == duel.agent { side } else { -side }
                });
                assert_eq!(
                    favours.sum::<i8>().cmp(&0),
                    duel.order,
                    "{command}: {claim}: {grounds}"
                );
                seen.insert((duel.order, duel.evidence[0].agent == duel.agent));
            }
            assert_eq!(quoted.next(), None);
        }
    }
    // Among them is a verdict that the rival's table decided.
    assert!(seen.contains(&(Ordering::Greater, false)) && seen.len() >= 4, "{seen:?}");
}

fn csv_files(results: &Results) -> impl Iterator<Item = (&'static str, String)> {
    results.csv_names().into_iter().map(|name| (name, results.csv(name).unwrap()))
}

fn saved(results: &Results) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    csv_files(results).for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn a_run_reads_back_from_its_files_as_it_was() {
    for command in [
        "pishti NA=greedy 1.10=safest 1.1=counter --against field=random --hands 40",
        "pishti greedy --against random --games 2",
        "pishti safest greedy --sprt 0,50 --hands 200",
        "pits field=greedy random --mixed --games 50",
        "pits greedy --self-play --games 50",
        "pishti-teams counter safest --partner greedy --against random --hands 40 --fresh-deals",
    ] {
        let results = play(command);
        let loaded = Results::load(&results.experiment, saved(&results).path()).unwrap();
        assert_eq!(loaded.to_string(), results.to_string());
        assert_eq!(report_files(&loaded), report_files(&results));
        let repeatable = |results: &Results| {
            csv_files(results).filter(|file| file.0 != TIMING).collect::<Vec<_>>()
        };
        assert_eq!(repeatable(&loaded), repeatable(&results));
    }
}

#[test]
fn a_missing_column_row_or_file_is_an_error() {
    let results = play("pishti greedy random --hands 20");
    let folder = saved(&results);
    let summary = results.csv("summary.csv").unwrap();
    let load = || Results::load(&results.experiment, folder.path());
    for (text, cause) in [
        (summary.replace("margin_low", "margin_lo"), "there is no column `margin_low`"),
        (summary.replace(',', ";"), "there is no column `table`"),
        (summary.replace("hand,20", "hand,many"), "row 1: `played` cannot be `many`"),
        (summary.replace("greedy", "Greedy"), "`agent` cannot be `Greedy`"),
        (String::new(), "it has 0 rows, and the run has 2"),
    ] {
        fs::write(folder.path().join("summary.csv"), text).unwrap();
        let error = load().unwrap_err().to_string();
        assert!(error.contains("summary.csv is damaged") && error.contains(cause), "{error}");
    }
    for_each_corruption(&summary, 150, |text| {
        fs::write(folder.path().join("summary.csv"), text).unwrap();
        assert!(load().is_err() || load().is_ok_and(|loaded| !report_files(&loaded).is_empty()));
    });
    fs::write(folder.path().join("summary.csv"), &summary).unwrap();
    fs::remove_file(folder.path().join(TIMING)).unwrap();
    assert_eq!(load().unwrap().csv(TIMING), None);
    fs::remove_file(folder.path().join("ratings.csv")).unwrap();
    assert!(load().unwrap_err().to_string().contains("ratings.csv"));
}

#[test]
fn labels_that_other_programs_would_lose_get_a_warning() {
    let warning = |labels: &str| {
        let agents: Vec<String> =
            labels.split(' ').map(|label| format!("{label}=greedy")).collect();
        label_warning(&experiment(&format!("pishti {}", agents.join(" "))))
    };
    for (labels, named) in [
        ("NA None null a", "`NA`, `None` and `null`,"),
        ("1.1 1.10 1.2", "`1.1` and `1.10`,"),
        ("T TRUE F", "`T` and `TRUE`,"),
        ("1e1 010 0xA", "`1e1`, `010` and `0xA`,"),
    ] {
        assert!(warning(labels).unwrap().contains(named), "{labels}");
    }
    assert_eq!(warning("1 2 v1.1 v1.10 nana"), None);
}

#[test]
fn a_small_p_value_keeps_its_digits() {
    let text =
        play("pishti counter random --against greedy --hands 600").csv("comparisons.csv").unwrap();
    let p = text.lines().nth(1).unwrap().split(',').nth(7).unwrap();
    assert!((1e-200..1e-20).contains(&p.parse().unwrap()) && p.find('e') == Some(5), "{p}");
}

fn file(results: &Results, name: &str) -> String {
    report_files(results).into_iter().find(|file| file.0 == name).unwrap().1
}

#[test]
fn a_report_answers_its_experiments_own_question_first() {
    for (command, claim, first_plot) in [
        (
            "pits greedy --self-play --games 200",
            "The place in one hand carries over",
            "From one hand to the next",
        ),
        (
            "pits greedy --self-play --hands 2000",
            "The largest edge in self-play is that of seat 0",
            "Results by seat",
        ),
        (
            "pishti mc:rollouts={1,8,64} --against greedy --hands 300",
            "A larger budget helps mc.",
            "Strength against CPU time",
        ),
        (
            "pishti counter counter:{count,save_jacks}=false --against safest --hands 4000",
            "counter is stronger than counter:count=false",
            "Paired differences",
        ),
        ("pishti random greedy safest --hands 400", "safest is the strongest", "Ratings"),
    ] {
        let page = file(&play(command), REPORT);
        let page = page.replace("<span class=\"piece\">", "").replace("</span>", "");
        let [headline, heading] = ["<h1>", "<h2>"].map(|tag| page.split(tag).nth(1).unwrap());
        assert!(
            headline.starts_with(claim) && heading.starts_with(first_plot),
            "{command}: {headline:.400}"
        );
    }
}

#[test]
fn a_budget_is_said_to_help_only_where_it_does() {
    let mut results = play("pishti mc:rollouts={1,2,3,4} --against greedy --hands 20");
    let mut claim = |margins: [f64; 4]| {
        let estimate =
            |value: f64| Some(Estimate { value, interval: Some([value - 0.5, value + 0.5]) });
        for row in results.summary.iter_mut().filter(|row| row.meeting.agent < 4) {
            row.score.margin = estimate(margins[row.meeting.agent]);
        }
        for row in &mut results.comparisons {
            let lead = margins[row.agent] - margins[row.other];
            row.difference = estimate(lead);
            row.p_holm = Some(if lead.abs() > 0.5 { 0.0 } else { 1.0 });
        }
        results.statements().remove(0).claim.replace("A larger budget ", "")
    };
    assert_eq!(claim([0.0, 0.4, 0.3, 0.8]), "helps mc");
    assert_eq!(claim([3.0, 2.0, 1.0, 0.0]), "hurts mc");
    assert_eq!(claim([0.0, 0.2, 0.1, 0.0]), "shows no clear effect on mc");
    assert_eq!(
        claim([0.0, 2.0, 3.0, 2.0]),
        "helps mc (up to rollouts=3); it hurts mc (beyond rollouts=3)"
    );
    assert_eq!(
        claim([0.0, 3.0, 2.9, 2.8]),
        "helps mc (up to rollouts=2); it shows no clear effect on mc (beyond rollouts=2)"
    );
    assert!(claim([0.0, 3.0, 1.0, 4.0]).ends_with("it hurts mc (from rollouts=2 to 3)"));
}

#[test]
fn no_command_is_given_for_an_object_from_python() {
    let mut results = play("pishti mine=greedy safest --against random --hands 20");
    let commands = |results: &Results| {
        let text = file(results, REPORT) + &results.to_string();
        ["cardlab reproduce", "cardlab tournament", "No command can"]
            .map(|words| text.matches(words).count())
    };
    assert_eq!(commands(&results), [1, 3, 0]);
    results.experiment.agents[0].is_transient = true;
    assert_eq!(commands(&results), [0, 0, 1]);
}

#[test]
fn the_time_plot_joins_only_along_a_budget_and_names_every_point() {
    let plot = |agents: &str| {
        file(&play(&format!("pishti {agents} --against greedy --hands 2")), "plots/cost.svg")
    };
    let settings = plot("ismcts:iterations=4,exploration={5,20,60},rollout={random,counter}");
    assert_eq!(
        [settings.matches("<polyline").count(), settings.matches(">ismcts expl").count()],
        [0, 6]
    );
    assert_eq!(
        plot("ismcts:iterations={2,4},exploration={5,20,60} counter").matches("<polyline").count(),
        3
    );
}

#[test]
fn latex_gets_labels_as_text() {
    let table = file(&play(r"pishti [a]_&%$#\x^~<--=random greedy --hands 100"), "table.tex");
    let label =
        r"{[}a]\_\&\%\$\#\textbackslash{}x\textasciicircum{}\textasciitilde{}\textless{}-{}-{}";
    assert!(
        table.contains(&format!("    greedy & {label} & $+$"))
            && table.contains("agent & against & margin \\\\"),
        "{table}"
    );
}

#[test]
fn latex_has_labels_and_the_tests() {
    let label = |table: &str| table.split("\\label{").nth(1).unwrap()[..17].to_owned();
    let paired = file(&play("pishti safest greedy --against random --hands 20"), "table.tex");
    assert!(paired.contains("paired lead & p (Holm)") && paired.contains("-tests}"), "{paired}");
    let longer = file(&play("pishti safest greedy --against random --hands 40"), "table.tex");
    let league = file(&play("pishti counter greedy random --hands 20"), "table.tex");
    assert!(league.contains("margin & p (Holm)") && league.contains("counter & random"));
    assert!(label(&paired) == label(&longer) && label(&paired) != label(&league));
}

#[test]
fn plots_name_their_baseline_and_their_log_axes() {
    let results = play("pishti best=safest random --against greedy --hands 100");
    assert!(file(&results, "plots/differences.svg").contains(">Baseline: best<"));
    assert!(file(&results, "plots/cost.svg").contains("(log scale)<"));
    assert!(!file(&results, "plots/ratings.svg").contains("log scale"));
}
