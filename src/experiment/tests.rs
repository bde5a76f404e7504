use super::*;
use crate::{error::Error, testing::for_each_corruption};

const FILE: &str = r#"format = 1
description = "Şu, \"bu\""
game = "pishti"
agents = ["ismcts:iterations={100,1k}", "ç=counter:count=false"]
against = ["counter"]
hands = 1_000_000
seed = 7
move_timeout = 0.5
on_fault = "random"

[rules]
target = 151
"#;

fn resolve(text: &str) -> Result<Experiment> {
    Ok(file::parse(text)?.resolve(&Registry::new())?.0)
}

fn labels(agents: &str) -> Result<Vec<String>> {
    let experiment = resolve(&format!("game = 'pishti'\nagents = [{agents}]"))?;
    Ok(experiment.agents.into_iter().map(|agent| agent.label).collect())
}

fn assert_refused<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let error: Error = result.unwrap_err();
    assert_eq!(error.exit_status(), 2);
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}

#[test]
fn a_file_may_be_typed_in_many_ways() {
    let expected = resolve(FILE).unwrap();
    assert_eq!(
        (expected.size, expected.seed, expected.rules.count("target")),
        (Size::Hands(1_000_000), 7, 151)
    );
    for (plain, typed) in [
        ("\"pishti\"", "'Pishti'"),
        ("\"pishti\"", "'pişti'"),
        ("\"pishti\"", "'PİŞTİ'"),
        ("\"pishti\"", "' pisti'"),
        ("1_000_000", "1e6"),
        ("1_000_000", "'1M'"),
        ("1_000_000", "'1,000,000'"),
        ("[\"counter\"]", "'counter'"),
        ("on_fault", "On-Fault"),
        ("[rules]\ntarget = 151", "rules = ['target=151']"),
    ] {
        assert_eq!(resolve(&FILE.replace(plain, typed)), Ok(expected.clone()), "{typed}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_nearest_match() {
    for (plain, typed, parts) in [
        ("seed", "sead", ["line 7", "`sead`", "`seed`"]),
        ("\"pishti\"", "'pishty'", ["line 3", "`pishty`", "`pishti`"]),
        ("iterations", "iteration", ["line 4", "`iteration`", "`iterations`"]),
        ("[\"counter\"]", "[\n'greedy',\n'cuonter']", ["line 7", "`cuonter`", "`counter`"]),
        ("1_000_000", "-5", ["line 6", "`-5`", "from 1 to"]),
        ("target", "targte", ["line 12", "`targte`", "`target`"]),
        ("151", "151\nseed = 2", ["line 13", "`seed`", "above [rules]"]),
        ("format = 1", "newer = 1\nformat = 2", ["line 2", "format 2", "newer cardlab"]),
        ("\"pishti\"", "“pishti”", ["line 3", "pishti", "straight quotes"]),
    ] {
        assert_refused(resolve(&FILE.replace(plain, typed)), &parts);
    }
}

#[test]
fn every_setting_survives_json_and_the_printed_command_names_it() {
    let mut experiment = resolve(FILE).unwrap();
    experiment.seed = u64::MAX;
    experiment.sprt = Some([-1.75, 0.1]);
    let json = serde_json::to_string(&experiment).unwrap();
    let stored: Experiment =
        GameKind::among(Registry::new().games(), || serde_json::from_str(&json)).unwrap();
    assert_eq!(stored.renewed(&Registry::new(), Path::new(".")), Ok(experiment.clone()));
    let command = experiment.command();
    for part in [
        "ismcts:iterations=100 ismcts ",
        "count=false",
        "--rule target=151",
        "--sprt=-1.75,0.1",
        "--on-fault=random",
    ] {
        assert!(command.contains(part), "{command}");
    }
}

#[test]
fn sweeps_expand_as_in_a_shell() {
    assert_eq!(
        sweep::expand("a{1,{2,3}}b{x, y}", 99).unwrap(),
        ["a1bx", "a1by", "a2bx", "a2by", "a3bx", "a3by"]
    );
    assert_eq!(
        sweep::expand("{10..30..10}{2..1}", 99).unwrap(),
        ["102", "101", "202", "201", "302", "301"]
    );
    assert_eq!(labels("'exec:echo {a,b}', 'random'").unwrap(), ["exec:echo {a,b}", "random"]);
    assert_refused(sweep::expand("a{1,2", 99), &["braces"]);
}

#[test]
fn what_is_too_large_is_refused_before_it_is_expanded() {
    assert_refused(labels(&format!("'mc:rollouts={}'", "{1,2}".repeat(300))), &["limit of 256"]);
    assert_refused(labels("'mc:rollouts={1..18446744073709551615}'"), &["limit of 256"]);
    assert_refused(labels("'mc:rollouts={1..100}'"), &["4950 tables"]);
    assert_refused(labels(&"'random',".repeat(300)), &["limit is 256"]);
}

#[test]
fn labels_are_numbered_and_never_formulas() {
    assert_eq!(
        labels("'random', 'random', 'a=mc:rollouts=5', 'random'").unwrap(),
        ["random", "random#2", "a", "random#3"]
    );
    assert_refused(labels("'a=random', 'a=greedy'"), &["two different agents"]);
    for label in ["", "+1", " -a", "@a", "a\\tb"] {
        assert_refused(labels(&format!("\"{label}=random\", 'greedy'")), &["label"]);
    }
    assert_refused(labels("'exec:python3', 'bot.py'"), &["'exec:python3 bot.py'"]);
}

#[test]
fn sizes_round_up_so_that_seats_come_out_even() {
    let size = |settings: &str| {
        resolve(&format!("agents = ['random', 'greedy', 'mc']\n{settings}")).unwrap().size
    };
    assert_eq!(size("game = 'pishti'"), Size::Games(1000));
    assert_eq!(size("game = 'pishti'\nhands = 1"), Size::Hands(2));
    assert_eq!(size("game = 'pits'\ngames = 11"), Size::Games(15));
    assert_eq!(size("game = 'pits'\nmixed = true"), Size::Hands(1005));
}

#[test]
fn a_broken_file_is_an_error_and_never_a_panic() {
    let mut refused = 0;
    for_each_corruption(FILE, 3000, |text| refused += usize::from(resolve(text).is_err()));
    assert!((1500..3000).contains(&refused), "{refused}");
}

#[test]
fn vary_makes_an_agent_for_each_value() {
    let varied = |agents: &str, table: &str| {
        let agents =
            resolve(&format!("game = 'pishti'\nagents = [{agents}]\n[vary]\n{table}"))?.agents;
        Ok(agents
            .iter()
            .map(|agent| format!("{} {}", agent.label, agent.command.clone().unwrap_or_default()))
            .collect::<Vec<_>>())
    };
    assert_eq!(
        varied(
            "'a=exec:bot {n} {x} {other}', 'b{n}=mc:rollouts={n}', 'random'",
            "n = [1, 2]\nx = 'k=v'"
        )
        .unwrap(),
        ["a_1_k_v bot 1 k=v {other}", "a_2_k_v bot 2 k=v {other}", "b1 ", "b2 ", "random "]
    );
    assert_refused(varied("'random', 'greedy'", "n = [1, 2]"), &["line 4", "stands in no agent"]);
    assert_refused(varied("'exec:bot {n}'", "n = ['1,5', 2]"), &["line 4", "comma"]);
    let many = format!("[{}]", "1,".repeat(100));
    assert_refused(
        varied("'exec:bot {a}{b}{c}'", &format!("a = {many}\nb = {many}\nc = {many}")),
        &["limit of 256"],
    );
}

#[test]
fn a_broken_agent_or_sweep_is_refused_or_gives_agents_that_read_back() {
    let registry = Registry::new();
    let read = |game: &str, agents: Vec<String>| {
        let game = Typed::from(&game);
        let against = vec![Typed::from(&"x=random")];
        let draft = Proposal {
            game,
            agents: agents.iter().map(Typed::from).collect(),
            against,
            ..Proposal::default()
        };
        draft.resolve(&registry).map(|(experiment, _)| experiment)
    };
    for (game, text) in [
        ("pishti", "ç=ismcts:iterations=2.5k,exploration=0.5,rollout=counter"),
        ("pits", "counter:{split,count}={true,off}"),
        ("pishti", "mc:rollouts={1,{4..40..12}},inference=yes"),
        ("pits", "a b=exec:python3 'my bot.py' {1,2}"),
    ] {
        let mut accepted = 0;
        for_each_corruption(text, 1000, |text| match read(game, vec![text.to_owned()]) {
            Err(error) => assert_eq!(error.exit_status(), 2, "{text:?}"),
            Ok(experiment) => {
                accepted += 1;
                let typed = experiment
                    .agents
                    .iter()
                    .map(|agent| agent.as_typed(experiment.game, &registry));
                let definitions = |experiment: &Experiment| {
                    Vec::from_iter(experiment.agents.iter().map(AgentSpec::definition))
                };
                assert_eq!(
                    read(game, typed.collect()).map(|again| definitions(&again)),
                    Ok(definitions(&experiment)),
                    "{text:?}"
                );
            }
        });
        assert!((50..950).contains(&accepted), "{text}: {accepted}");
    }
}
