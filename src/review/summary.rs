//! Each agent's losses, added up, and the worst moves.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use serde_json::{Value, json};

use super::{
    game::{Dilemma, Logged},
    judge::{GRADES, PLAYOUT_AGENT, UNIT, Verdict},
};
use crate::{
    arena::PARTS,
    game::GameKind,
    output::Listing,
    stats::{Estimate, Floor, Ratio},
    text::{counted, grouped, quoted},
};

const WORST_MOVES: usize = 10;
/// The most characters of a label in a table.
const LABEL_WIDTH: usize = 32;

/// A mean for each hand. The games of one deal are one sample, wherever they stand in the log.
#[derive(Default)]
struct PerHand {
    /// For each deal, its amount and its hands.
    deals: HashMap<u128, (i64, u64)>,
    hands: u64,
}

impl PerHand {
    /// Keeps the square of a sample within what [`Ratio`] can add.
    const MOST: i64 = 3_000_000_000;

    fn add(&mut self, deal: u128, amount: i64, hands: usize) {
        if hands > 0 {
            let sums = self.deals.entry(deal).or_default();
            sums.0 += amount;
            sums.1 += hands as u64;
            self.hands += hands as u64;
        }
    }

    /// `unit` is the worth of an amount of 1.
    fn estimate(&self, unit: f64) -> Option<Estimate> {
        let largest = self.deals.values().map(|(amount, _)| amount.abs()).max()?;
        let divisor = largest / Self::MOST + 1;
        let mut sums = Ratio::default();
        self.deals.values().for_each(|&(amount, hands)| sums.add(amount / divisor, hands));
        sums.estimate(Floor::default()).map(|estimate| estimate.scaled(unit * divisor as f64))
    }
}

/// One agent's margins against another.
#[derive(Default)]
struct Pairing {
    plain: PerHand,
    luck_free: PerHand,
    /// Whether the known player did not play as its agent does, which voids them.
    is_void: bool,
}

struct Account {
    kind: GameKind,
    label: String,
    cheats: bool,
    choices: u64,
    /// How many choices had each of the [`GRADES`].
    graded: [u64; 3],
    loss: PerHand,
    by_decision: Vec<(&'static str, i64)>,
    /// The gaps that were not counted.
    within_noise: i64,
}

struct WorstMove {
    game: u64,
    choice: Dilemma,
    label: String,
    verdict: Verdict,
}

/// What a review found.
#[derive(Default)]
pub(crate) struct Summary {
    adviser: String,
    /// How many games there were to review, and how many were.
    wanted: u64,
    pub(super) games: u64,
    accounts: Vec<Account>,
    worst: Vec<WorstMove>,
    by_playouts: u64,
    by_chances: u64,
    undos: usize,
    faults: usize,
    /// By the labels of the agent and its opponent.
    pairings: BTreeMap<[String; 2], Pairing>,
    /// Games with an estimator whose lines do not say which agents played.
    anonymous: u64,
}

impl Summary {
    pub(crate) fn new(wanted: u64) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Names one more adviser.
    pub(crate) fn credit(&mut self, adviser: &str) {
        if self.adviser.is_empty() {
            adviser.clone_into(&mut self.adviser);
        } else if self.adviser.split(" and ").all(|known| known != adviser) {
            self.adviser += &format!(" and {adviser}");
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.games >= self.wanted
    }

    fn account(&mut self, game: &Logged, label: &str) -> &mut Account {
        let kind = game.kind;
        let found =
            self.accounts.iter().position(|account| account.kind == kind && account.label == label);
        let place = found.unwrap_or_else(|| {
            let by_decision = game.decisions.iter().map(|&decision| (decision, 0)).collect();
            self.accounts.push(Account {
                kind,
                label: label.to_owned(),
                cheats: false,
                choices: 0,
                graded: [0; 3],
                loss: PerHand::default(),
                by_decision,
                within_noise: 0,
            });
            self.accounts.len() - 1
        });
        &mut self.accounts[place]
    }

    pub(crate) fn add(&mut self, game: &Logged) {
        self.games += 1;
        self.undos += game.undos;
        self.anonymous += u64::from(game.is_anonymous);
        for &seat in &game.seats {
            self.faults += game.faults[seat];
            self.add_margins(game, seat);
            let account = self.account(game, &game.labels[seat]);
            account.cheats |= game.cheats[seat];
            let mut total = 0;
            for (_, verdict) in game.judged().filter(|(choice, _)| choice.seat == seat) {
                let loss = verdict.lead.loss();
                total += loss;
                account.choices += 1;
                if let Some(grade) = verdict.grade {
                    account.graded[grade] += 1;
                }
                account.within_noise += verdict.lead.gap - loss;
                let sums = account.by_decision.iter_mut();
                sums.filter(|(decision, _)| *decision == verdict.decision)
                    .for_each(|(_, sum)| *sum += loss);
            }
            account.loss.add(game.deal, total, game.hands);
        }
        for (choice, verdict) in game.judged() {
            self.by_playouts += u64::from(verdict.lead.by_playouts);
            self.by_chances += u64::from(verdict.is_chance);
            let place =
                self.worst.partition_point(|other| other.verdict.severity >= verdict.severity);
            if place < WORST_MOVES && verdict.grade.is_some() {
                let label = game.labels[choice.seat].clone();
                let verdict = verdict.clone();
                self.worst.insert(place, WorstMove { game: game.number, choice, label, verdict });
                self.worst.truncate(WORST_MOVES);
            }
        }
    }

    pub(crate) fn add_margins(&mut self, game: &Logged, seat: usize) {
        let Some(margins) = &game.margins else { return };
        let labels = [seat, 1 - seat].map(|seat| game.labels[seat].clone());
        let pairing = self.pairings.entry(labels).or_default();
        pairing.is_void |= margins.is_err();
        if let Ok(margins) = margins {
            let sign = if seat == 0 { 1 } else { -1 };
            pairing.plain.add(game.deal, sign * margins.plain, margins.hands);
            pairing.luck_free.add(game.deal, sign * margins.luck_free, margins.hands);
        }
    }

    pub(super) fn heading(&self) -> String {
        let choices: u64 = self.accounts.iter().map(|account| account.choices).sum();
        let games = if self.is_complete() {
            counted(self.games, "game")
        } else {
            let wanted = counted(self.wanted, "game");
            format!("the first {} of {wanted} (UNFINISHED)", grouped(self.games))
        };
        format!("{} in {games}, judged by {}", counted(choices, "choice"), quoted(&self.adviser))
    }

    fn listings(&self) -> Vec<Listing> {
        let mut listings = Vec::new();
        let mut kinds: Vec<GameKind> = self.accounts.iter().map(|account| account.kind).collect();
        kinds.sort_by_key(|kind| kind.name());
        kinds.dedup();
        for kind in kinds {
            let accounts = || self.accounts.iter().filter(|account| account.kind == kind);
            let title = format!("Points lost a hand in {}", kind.name());
            let header = ["agent", "loss (95% interval)", "within noise", "choices", "hands"];
            listings.push(Listing::new(&title, header, 1, accounts().map(Account::totals)));

            let header = ["agent", "inaccuracies", "mistakes", "blunders"];
            listings.push(Listing::new("By grade", header, 1, accounts().map(Account::by_grade)));

            let decisions = accounts().take(1).flat_map(|first| &first.by_decision);
            let header = ["agent"].into_iter().chain(decisions.map(|&(decision, _)| decision));
            let rows = accounts().map(Account::by_decision);
            listings.push(Listing::new("By kind of decision", header, 1, rows));
        }
        let header = ["agent", "against", "luck-free margin (95% interval)", "margin", "hands"];
        let rows = self.pairings.iter().filter_map(|(labels, pairing)| pairing.row(labels));
        listings.push(Listing::new("Points a hand", header, 2, rows));
        listings.retain(|listing| !listing.rows.is_empty());
        listings
    }

    /// The hands of one game that have any of the worst moves.
    pub(super) fn worst_hands(&self, game: u64) -> impl Iterator<Item = usize> {
        self.worst.iter().filter(move |worst| worst.game == game).map(|worst| worst.choice.hand)
    }

    /// For the page.
    pub(crate) fn draw(&self) -> Value {
        let table = |Listing { title, header, text_columns, rows }| {
            let cells = |row: &Vec<_>| row.iter().map(ToString::to_string).collect::<Value>();
            let rows: Value = rows.iter().map(cells).collect();
            json!({ "title": title, "header": header, "text_columns": text_columns, "rows": rows })
        };
        let worst = |WorstMove { game, choice, label, verdict }: &WorstMove| {
            let Dilemma { hand, turn, seat } = choice;
            let place = json!({ "game": game, "hand": hand, "turn": turn, "seat": seat });
            json!({ "place": place, "agent": shortened(label), "verdict": verdict })
        };
        json!({
            "heading": self.heading(),
            "notes": self.notes(),
            "tables": self.listings().into_iter().map(table).collect::<Value>(),
            "worst": self.worst.iter().map(worst).collect::<Value>(),
        })
    }

    /// Why the very worst moves were so.
    pub(crate) fn reasons(&self) -> Vec<String> {
        let reason = |WorstMove { verdict, .. }: &WorstMove| {
            let reason = Some(verdict.reason()).filter(|reason| !reason.is_empty())?;
            Some(format!("{}: {reason}", verdict.played))
        };
        self.worst.iter().take(3).filter_map(reason).collect()
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!(
            "A loss is the opinion of {}, from what that seat knew, and no proof. A gap that it \
             cannot tell from noise is not counted as one; the sum of those stands under `within \
             noise`.",
            quoted(&self.adviser)
        )];
        if self.by_chances > 0 {
            notes.push(format!(
                "For {} it gave the chance to win the game. Such a cost is shown in percent, and \
                 added up as the points that would move an even game as much.",
                counted(self.by_chances, "choice")
            ));
        }
        if self.by_playouts > 0 {
            notes.push(format!(
                "It had no value for the move of {}; there `{PLAYOUT_AGENT}` played that move and \
                 the best one out.",
                counted(self.by_playouts, "choice")
            ));
        }
        if self.anonymous > 0 {
            notes.push(format!(
                "There is no luck-free margin for {} whose log does not say which agents played.",
                counted(self.anonymous, "game")
            ));
        }
        for ([agent, opponent], _) in self.pairings.iter().filter(|(_, pairing)| pairing.is_void) {
            notes.push(format!(
                "There is no luck-free margin of {} against {}: some moves are not those of the \
                 agent that the log names.",
                quoted(agent),
                quoted(opponent)
            ));
        }
        if self.faults > 0 {
            let moves = counted(self.faults, "random move");
            notes.push(format!("Not judged: {moves} that made up for faults."));
        }
        if self.undos > 0 {
            let moves = counted(self.undos, "move");
            notes.push(format!("Not judged: {moves} that a player took back."));
        }
        notes
    }
}

fn shortened(label: &str) -> String {
    let letters: Vec<char> = label.chars().collect();
    if letters.len() <= LABEL_WIDTH {
        return label.to_owned();
    }
    // The end of a long command is what tells it from the others.
    let end = &letters[letters.len() - LABEL_WIDTH / 2..];
    letters[..LABEL_WIDTH / 2].iter().chain(&['…']).chain(end).collect()
}

impl Pairing {
    fn row(&self, [agent, opponent]: &[String; 2]) -> Option<Vec<String>> {
        let shown = |margins: &PerHand| {
            let margin = margins.estimate(1.0 / PARTS).filter(|_| !self.is_void)?;
            Some(match margin.range() {
                Some([low, high]) => format!("{:+.2} ({low:+.2} to {high:+.2})", margin.value),
                None => format!("{:+.2}", margin.value),
            })
        };
        let luck_free = shown(&self.luck_free)?;
        let hands = grouped(self.plain.hands);
        Some(vec![shortened(agent), shortened(opponent), luck_free, shown(&self.plain)?, hands])
    }
}

impl Account {
    fn name(&self) -> String {
        shortened(&self.label) + if self.cheats { " (cheating)" } else { "" }
    }

    fn per_hand(&self, amount: i64) -> f64 {
        amount as f64 * UNIT / self.loss.hands.max(1) as f64
    }

    fn totals(&self) -> Vec<String> {
        let loss = self.loss.estimate(UNIT).map_or("-".to_owned(), |loss| match loss.range() {
            Some([low, high]) => format!("{:.2} ({:.2} to {high:.2})", loss.value, low.max(0.0)),
            None => format!("{:.2}", loss.value),
        });
        let [hands, choices] = [self.loss.hands, self.choices].map(grouped);
        let noise = format!("{:+.2}", self.per_hand(self.within_noise)).replace("-0.00", "+0.00");
        vec![self.name(), loss, noise, choices, hands]
    }

    fn by_grade(&self) -> Vec<String> {
        [self.name()].into_iter().chain(self.graded.map(grouped)).collect()
    }

    fn by_decision(&self) -> Vec<String> {
        let losses =
            self.by_decision.iter().map(|&(_, loss)| format!("{:.2}", self.per_hand(loss)));
        [self.name()].into_iter().chain(losses).collect()
    }
}

impl WorstMove {
    fn row(&self) -> [String; 9] {
        let Self { game, choice: Dilemma { hand, turn, .. }, label, verdict } = self;
        [
            shortened(label),
            verdict.played.clone(),
            verdict.best.clone(),
            verdict.grade.map_or("", |grade| GRADES[grade]).to_owned(),
            match verdict.is_chance {
                true => format!("{:.1}%", 100.0 * verdict.cost),
                false => format!("{:.2}", verdict.cost),
            },
            game.to_string(),
            (hand + 1).to_string(),
            (turn + 1).to_string(),
            format!("{hand}:{turn}"),
        ]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.", self.heading())?;
        let header =
            ["agent", "played", "best", "grade", "cost", "game", "hand", "move", "--position"];
        let worst =
            Listing::new("The worst moves", header, 4, self.worst.iter().map(WorstMove::row));
        for listing in self.listings().iter().chain((!self.worst.is_empty()).then_some(&worst)) {
            writeln!(f, "\n{}\n{}", listing.title, listing.text())?;
        }
        Ok(())
    }
}
