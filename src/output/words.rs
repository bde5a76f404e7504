//! The verdict and its evidence, in words.

use std::{cmp::Ordering, fmt};

use super::numbers::{Printed, p_value, stored};
use crate::{
    experiment::Experiment,
    results::{
        Basis, Caveat, Duel, Evidence, FEWEST_DEALS, Finding, Metric, Results, SprtRow, Stretch,
        Swing,
    },
    stats::Decision,
    text::{counted, listed},
};

const CANNOT_TELL: &str = "This run cannot tell who is stronger";
/// The most agents that one list names, and the most letters that their names take.
const MOST_NAMES: usize = 5;
const MOST_LETTERS: usize = 120;

pub(super) fn some_of(mut names: Vec<String>) -> String {
    let fits = |&count: &usize| {
        names[..count].iter().map(|name| name.chars().count()).sum::<usize>() <= MOST_LETTERS
    };
    let count =
        (2..=names.len().min(MOST_NAMES)).take_while(fits).last().unwrap_or(names.len().min(1));
    let rest = names.split_off(count).len();
    names.extend((rest > 0).then(|| counted(rest, "other")));
    listed(names, "and")
}

/// A claim, and the figures that it rests on.
pub(super) struct Statement {
    pub(super) claim: String,
    pub(super) grounds: Vec<String>,
}

impl Statement {
    fn new(claim: impl Into<String>, ground: impl Into<String>) -> Self {
        Self { claim: claim.into(), grounds: vec![ground.into()] }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.grounds.len() > 1 { "\n  " } else { " " };
        write!(f, "{}:{space}{}.", self.claim, self.grounds.join(";\n  "))
    }
}

impl Results {
    /// Who is stronger, with the figures that decided it. Further findings and caveats follow, each
    /// from a new line.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results =
    ///     Tournament::new("pishti", ["greedy", "random"]).hands(200).run(&Registry::new())?;
    /// assert!(results.verdict().contains("greedy"));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn verdict(&self) -> String {
        let caveats = self.caveats().into_iter().map(|caveat| self.caveat(&caveat));
        let statements = self.statements().into_iter().map(|statement| statement.to_string());
        statements.chain(caveats).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn statements(&self) -> Vec<Statement> {
        self.findings().into_iter().map(|finding| self.statement(finding)).collect()
    }

    pub(super) fn statement(&self, finding: Finding) -> Statement {
        match finding {
            Finding::TooFewDeals => {
                let [has, takes] = [self.deals(), FEWEST_DEALS]
                    .map(|samples| samples * self.experiment.deals_per_sample());
                let ground =
                    format!("it has {}, and a verdict takes {takes}", counted(has, "deal"));
                Statement::new("This run gives no verdict", ground)
            }
            Finding::Carryover(swings) => self.carryover(&swings),
            Finding::Budgets(stretches) => self.budgets(&stretches),
            Finding::Sequential(test) => self.sequential(&test),
            Finding::Seat { best, among } => self.seat_edge(&best, among),
            Finding::RoundRobin(duels) => self.leader(&duels, false),
            Finding::Candidates(duels) => self.leader(&duels, true),
            Finding::Lone(duels) => self.lone(&duels),
        }
    }

    /// What was played, in a line.
    pub(super) fn heading(&self) -> String {
        let experiment = &self.experiment;
        let partner =
            experiment.partner.iter().map(|own| format!("with the partner {}", own.shown()));
        let changed: String =
            experiment.changed_rules().chain(partner).map(|rule| format!(", {rule}")).collect();
        if self.is_logged {
            let games = counted(experiment.size.count(), experiment.size.unit().name());
            return format!("{}{changed}: {games} of a log", experiment.game.name());
        }
        format!(
            "{}{changed}: {} a table on {}, seed {}",
            experiment.game.name(),
            counted(self.games(), experiment.size.unit().name()),
            counted(self.deals() * experiment.deals_per_sample(), "deal"),
            experiment.seed
        )
    }

    /// The best of many looks better than it is, so this command plays it again beside the
    /// runner-up.
    pub(super) fn confirmation(&self) -> Option<String> {
        let experiment = &self.experiment;
        let applies = self.compares_candidates()
            && !experiment.mixed
            && experiment.has_command()
            && !self.is_logged;
        let best_two = self.contenders().get(..2).filter(|_| applies)?.to_vec();
        let agents = best_two.into_iter().map(|agent| experiment.agent(agent).clone()).collect();
        let seed = experiment.seed.wrapping_add(1);
        Some(Experiment { agents, seed, ..experiment.clone() }.command())
    }

    fn names(&self, agents: &[usize]) -> String {
        some_of(agents.iter().map(|&agent| self.shown(agent)).collect())
    }

    /// One figure, as in `counter wins 61.20% of games against greedy (95% interval …)`.
    pub(super) fn quote(&self, evidence: &Evidence) -> String {
        let Evidence { metric, estimate, basis, .. } = *evidence;
        let is_lead = matches!(basis, Basis::Lead { .. });
        let null = if is_lead { 0.0 } else { metric.par(&self.experiment) };
        let show = metric.writer(estimate, null);
        let agent = self.shown(evidence.agent);
        let value = show(estimate.value);
        let mut remarks = vec![match estimate.range() {
            Some([low, high]) => format!("95% interval {} to {}", show(low), show(high)),
            None => "no interval".to_owned(),
        }];
        if !is_lead && metric == Metric::WinRate && self.experiment.game.sides() > 2 {
            remarks.push(format!("par is {:.0}%", 100.0 * null));
        }
        if let Basis::Lead { p_holm: Some(p), .. } | Basis::Seating { p_holm: Some(p) } = basis {
            let looks_clear = evidence.shows.is_eq() && estimate.side_of(null).is_ne();
            let doubt =
                if looks_clear { ", so among all the comparisons it may be luck" } else { "" };
            remarks.push(format!("Holm's p {}{doubt}", p_value(p)));
        }
        let place = match basis {
            Basis::Side(side) => format!("from {} {side}", self.side_word()),
            _ => self.against(evidence.opponent),
        };
        let leads = if estimate.value > 0.0 { "leads" } else { "differs from" };
        let unit = match metric {
            Metric::WinRate => "of games",
            Metric::AivatMargin if is_lead => "luck-free points a hand",
            _ => "points a hand",
        };
        let figure = match basis {
            Basis::Lead { over, .. } => format!("{leads} {} by", self.shown(over)),
            _ if metric == Metric::WinRate => "wins".to_owned(),
            _ => format!("has a {} of", metric.name()),
        };
        format!("{agent} {figure} {value} {unit} {place} ({})", remarks.join("; "))
    }

    fn grounds(&self, duel: &Duel) -> String {
        if duel.evidence.is_empty() {
            return format!(
                "no games link {} and {}",
                self.shown(duel.agent),
                self.shown(duel.other)
            );
        }
        duel.evidence.iter().map(|figure| self.quote(figure)).collect::<Vec<_>>().join(", but ")
    }

    /// The best agent's duels. The one quoted is the worst for it, and of those the highest
    /// rival's.
    fn leader(&self, duels: &[Duel], as_candidate: bool) -> Statement {
        let Some(worst) = duels.iter().min_by_key(|duel| duel.order) else {
            return self.lone(duels);
        };
        let doubtful: Vec<usize> =
            duels.iter().filter(|duel| duel.order.is_le()).map(|duel| duel.other).collect();
        let honest = if duels.len() + 1 < self.experiment.agents.len() { "honest " } else { "" };
        let best = self.shown(worst.agent);
        let claim = match (worst.order, as_candidate) {
            (Ordering::Greater, true) if self.experiment.mixed => {
                format!("{best} is the strongest {honest}agent at the table")
            }
            (Ordering::Greater, true) => format!("{best} is the strongest {honest}candidate"),
            (Ordering::Greater, _) if duels.len() == 1 => {
                format!("{best} is stronger than {}", self.shown(worst.other))
            }
            (Ordering::Greater, _) => {
                format!("{best} is the strongest {honest}agent, and beats every other")
            }
            (Ordering::Less, true) => {
                format!("{best} does best on average, but not against every opponent")
            }
            (Ordering::Less, _) => {
                format!("No {honest}agent beats all the others, though {best} rates highest")
            }
            (Ordering::Equal, true) => {
                let rivals = self.names(&doubtful);
                format!("{best} does best, but this run cannot tell it from {rivals}")
            }
            (Ordering::Equal, _) => {
                let all = self.names(&[&[worst.agent], &doubtful[..]].concat());
                format!("{CANNOT_TELL} among {all}")
            }
        };
        Statement::new(claim, self.grounds(worst))
    }

    /// Sorts duels by outcome, each with its clause, as in `SUBJECT is stronger than a and b`.
    fn by_outcome(
        &self,
        subject: &str,
        duels: &[Duel],
        words: [&str; 3],
        name: impl Fn(&Duel) -> String,
    ) -> Statement {
        let mut clauses = Vec::new();
        let mut grounds = Vec::new();
        let orders = [Ordering::Greater, Ordering::Less, Ordering::Equal];
        for (order, words) in orders.into_iter().zip(words) {
            let matching = || duels.iter().filter(|duel| duel.order == order);
            let mut names: Vec<String> = matching().map(&name).collect();
            names.dedup();
            clauses.extend((!names.is_empty()).then(|| format!("{words} {}", some_of(names))));
            grounds.extend(matching().take(MOST_NAMES).map(|duel| self.grounds(duel)));
        }
        Statement { claim: format!("{subject} {}", clauses.join("; it ")), grounds }
    }

    fn lone(&self, duels: &[Duel]) -> Statement {
        let Some(first) = duels.first() else {
            return Statement::new(CANNOT_TELL, "no two agents met");
        };
        let words = ["is stronger than", "is weaker than", "cannot be told from"];
        self.by_outcome(&self.shown(first.agent), duels, words, |duel| self.shown(duel.other))
    }

    fn budgets(&self, stretches: &[Stretch]) -> Statement {
        let duels: Vec<Duel> = stretches.iter().map(|stretch| stretch.duel.clone()).collect();
        let name = |duel: &Duel| {
            let own = stretches.iter().find(|stretch| stretch.duel.agent == duel.agent);
            let Stretch { budget, from, to, .. } = own.expect("each duel is that of a stretch");
            let family = self.family(duel.agent, budget);
            match (from, to) {
                (None, None) => family,
                (None, Some(to)) => format!("{family} (up to {budget}={to})"),
                (Some(from), None) => format!("{family} (beyond {budget}={from})"),
                (Some(from), Some(to)) => format!("{family} (from {budget}={from} to {to})"),
            }
        };
        let words = ["helps", "hurts", "shows no clear effect on"];
        self.by_outcome("A larger budget", &duels, words, name)
    }

    fn carryover(&self, swings: &[Swing]) -> Statement {
        let mut clauses = Vec::new();
        let mut grounds = Vec::new();
        for (is_clear, words) in
            [(true, "carries over into the next"), (false, "shows no clear effect on the next")]
        {
            let matching = || swings.iter().filter(|swing| swing.is_clear == is_clear);
            let names: Vec<String> = matching().map(|swing| self.shown(swing.agent)).collect();
            clauses.extend((!names.is_empty()).then(|| format!("{words} for {}", some_of(names))));
            grounds.extend(matching().take(MOST_NAMES).map(|swing| {
                let [best, worst] = swing.ends.map(|(after, points)| {
                    (after, Printed::of(Some(points), |points| format!("{points:.3}")))
                });
                let agent = self.shown(swing.agent);
                format!(
                    "{agent} scores {} points after coming {}, and {} after coming {}",
                    best.1, best.0, worst.1, worst.0
                )
            }));
        }
        Statement { claim: format!("The place in one hand {}", clauses.join("; it ")), grounds }
    }

    fn seat_edge(&self, best: &Evidence, among: usize) -> Statement {
        let word = self.side_word();
        let mut ground = self.quote(best);
        if best.shows.is_gt() {
            let Basis::Side(side) = best.basis else {
                unreachable!("a seat's evidence names its side")
            };
            let claim = format!("The largest edge in self-play is that of {word} {side}");
            return Statement::new(claim, ground);
        }
        if best.estimate.side_of(best.metric.par(&self.experiment)).is_gt() {
            ground += &format!(", as the best of {among} may by luck");
        }
        Statement::new(format!("This run shows no edge for any {word}"), ground)
    }

    fn sequential(&self, test: &SprtRow) -> Statement {
        let [elo0, elo1] = test.bounds;
        let gap = format!("{}'s lead over {}", self.shown(0), self.shown(1));
        let (outcome, meaning) = match test.decision {
            Some(Decision::H1) => ("accepts H1", format!("{gap} is above {elo0:+}")),
            Some(Decision::H0) => ("accepts H0", format!("{gap} is below {elo1:+}")),
            None => ("is undecided", format!("{gap} may be {elo0:+} or {elo1:+}")),
        };
        let deals = counted(test.deals(), "deal");
        let ground = format!(
            "{meaning} normalized Elo (log-likelihood ratio {:.2}). \
             Stopping on the result biases the estimates and their intervals",
            stored(test.log_likelihood_ratio)
        );
        Statement::new(format!("The sequential test {outcome} after {deals}"), ground)
    }

    pub(super) fn caveat(&self, caveat: &Caveat) -> String {
        match caveat {
            Caveat::Faults(agents) => {
                let each = |&(agent, faults): &(usize, u64)| {
                    let has_partner = self.experiment.partner.is_some() && self.is_candidate(agent);
                    let partner = if has_partner { " or its partner" } else { "" };
                    format!("{} of {}{partner}", counted(faults, "fault"), self.shown(agent))
                };
                let mut counts: Vec<String> = agents.iter().take(MOST_NAMES).map(each).collect();
                counts.extend((agents.len() > MOST_NAMES).then(|| "those of others".to_owned()));
                format!(
                    "This result rests on faults. Random moves made up for {}. \
                     See `faults` and `opponent_faults` in the summary.",
                    listed(counts, "and")
                )
            }
            Caveat::Retries(agents) => {
                let each = |&(agent, retries): &(usize, u64)| {
                    format!("{} ({})", self.shown(agent), counted(retries, "time"))
                };
                let agents = some_of(agents.iter().map(each).collect());
                format!("Moves were asked for again from {agents}. See `retries` in the summary.")
            }
            Caveat::Cheats(agents) => {
                format!("Not ranked, for seeing hidden cards: {}.", self.names(agents))
            }
            Caveat::Cycle(duels) => {
                let agents: Vec<String> = duels.iter().map(|duel| self.shown(duel.agent)).collect();
                let grounds: Vec<String> = duels.iter().map(|duel| self.grounds(duel)).collect();
                format!(
                    "{} beat each other in a cycle, which no ranking can show: {}.",
                    listed(agents, "and"),
                    grounds.join("; ")
                )
            }
            Caveat::PoorFit { misses, tables, worst } => format!(
                "The ratings fit badly: they miss the measured win rate at {misses} of {}. At the \
                 worst, they give {} {:.1}% {}, where it won {}.",
                counted(*tables, "table"),
                self.shown(worst.meeting.agent),
                100.0 * worst.foretold,
                self.against(worst.meeting.opponent),
                Metric::WinRate.show(Some(worst.measured), worst.foretold)
            ),
        }
    }
}
