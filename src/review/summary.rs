//! Each agent's losses, added up, and the worst moves.

use std::fmt;

use super::{
    game::{Choice, Logged},
    judge::{PLAYOUT_AGENT, UNIT, Verdict},
    luck::KNOWN,
};
use crate::{
    output::columns,
    rules::{GameKind, Scale, with_game},
    stats::{Estimate, Floor, Ratio},
    text::{counted, grouped, quoted},
    words::Words,
};

const WORST_MOVES: usize = 10;
/// The most characters of a label in a table.
const LABEL_WIDTH: usize = 32;

/// A mean for each hand, whose interval takes the games of one deal as one sample.
#[derive(Default)]
struct PerHand {
    closed: Ratio,
    deal: String,
    amount: i64,
    hands: u64,
}

impl PerHand {
    /// Keeps the square of a sample within what [`Ratio`] can add.
    const MOST: i64 = 1_000_000_000;

    fn add(&mut self, deal: &str, amount: i64, hands: usize) {
        if self.deal != deal || self.amount.abs() >= Self::MOST {
            *self = Self { closed: self.sums(), deal: deal.to_owned(), amount: 0, hands: 0 };
        }
        self.amount += amount.clamp(-Self::MOST, Self::MOST);
        self.hands += hands as u64;
    }

    fn sums(&self) -> Ratio {
        let mut sums = self.closed;
        if self.hands > 0 {
            sums.add(self.amount, self.hands);
        }
        sums
    }

    fn estimate(&self) -> Option<Estimate> {
        self.sums().estimate(Floor::default()).map(|estimate| estimate.scaled(UNIT))
    }
}

struct Account {
    kind: GameKind,
    label: String,
    choices: u64,
    mistakes: u64,
    loss: PerHand,
    by_decision: Vec<(&'static str, i64)>,
    /// The gaps that were not counted.
    within_noise: i64,
    /// Against [`KNOWN`]: the plain margin, and the luck-free one.
    margins: [PerHand; 2],
}

/// A table, for the terminal and the page alike.
pub(super) struct Listing {
    pub(super) title: String,
    pub(super) header: Vec<&'static str>,
    pub(super) text_columns: usize,
    pub(super) rows: Vec<Vec<String>>,
}

struct Blunder {
    game: u64,
    choice: Choice,
    label: String,
    verdict: Verdict,
}

/// What a review found.
#[derive(Default)]
pub(crate) struct Summary {
    adviser: String,
    /// How many games there were to review, and how many were.
    pub(super) wanted: u64,
    pub(super) games: u64,
    accounts: Vec<Account>,
    worst: Vec<Blunder>,
    by_playouts: u64,
    by_chances: u64,
    undos: usize,
    /// Whether a seat that is labelled [`KNOWN`] made a move that it never would.
    has_impostor: bool,
}

impl Summary {
    pub(super) fn new(adviser: &str, wanted: u64) -> Self {
        Self { adviser: adviser.to_owned(), wanted, ..Self::default() }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.games == self.wanted
    }

    fn account(&mut self, kind: GameKind, label: &str) -> &mut Account {
        let found = self.accounts.iter().position(|account| account.kind == kind && account.label == label);
        let place = found.unwrap_or_else(|| {
            let by_decision = with_game!(kind, G => G::DECISIONS).iter().map(|&decision| (decision, 0)).collect();
            let (label, (choices, mistakes, loss, within_noise, margins)) = (label.to_owned(), Default::default());
            self.accounts.push(Account { kind, label, choices, mistakes, loss, by_decision, within_noise, margins });
            self.accounts.len() - 1
        });
        &mut self.accounts[place]
    }

    pub(super) fn add(&mut self, game: &Logged) {
        self.games += 1;
        self.undos += game.undos;
        for &seat in &game.seats {
            let (account, mut total) = (self.account(game.kind, &game.labels[seat]), 0);
            for (_, verdict) in game.judged().filter(|(choice, _)| choice.seat == seat) {
                let loss = verdict.lead.loss();
                total += loss;
                account.choices += 1;
                account.mistakes += u64::from(loss > 0);
                account.within_noise += verdict.lead.gap - loss;
                let sums = account.by_decision.iter_mut();
                sums.filter(|(decision, _)| *decision == verdict.decision).for_each(|(_, sum)| *sum += loss);
            }
            account.loss.add(&game.deal, total, game.hands);
        }
        for &(seat, margins) in &game.margins {
            self.has_impostor |= margins.is_none();
            let Some(margins) = margins else { continue };
            let sums = &mut self.account(game.kind, &game.labels[seat]).margins;
            for (sum, margin) in sums.iter_mut().zip([margins.plain, margins.luck_free]) {
                sum.add(&game.deal, (margin / UNIT).round() as i64, margins.hands);
            }
        }
        for (choice, verdict) in game.judged() {
            self.by_playouts += u64::from(verdict.lead.by_playouts);
            self.by_chances += u64::from(verdict.scale == Scale::Win);
            let place = self.worst.partition_point(|other| other.verdict.lead.loss() >= verdict.lead.loss());
            if place < WORST_MOVES && verdict.lead.loss() > 0 {
                let (label, verdict) = (game.labels[choice.seat].clone(), verdict.clone());
                self.worst.insert(place, Blunder { game: game.number, choice, label, verdict });
                self.worst.truncate(WORST_MOVES);
            }
        }
    }

    pub(super) fn heading(&self) -> String {
        let choices: u64 = self.accounts.iter().map(|account| account.choices).sum();
        let games = if self.is_complete() {
            counted(self.games, "game")
        } else {
            format!("the first {} of {} (UNFINISHED)", grouped(self.games), counted(self.wanted, "game"))
        };
        format!("{} in {games}, judged by {}", counted(choices, "choice"), quoted(&self.adviser))
    }

    pub(super) fn listings(&self) -> Vec<Listing> {
        let mut listings = Vec::new();
        for kind in GameKind::ALL {
            let accounts = || self.accounts.iter().filter(|account| account.kind == kind);
            listings.push(Listing {
                title: format!("Points lost a hand in {}", kind.name()),
                header: vec!["agent", "loss (95% interval)", "within noise", "mistakes", "choices", "hands"],
                text_columns: 1,
                rows: accounts().map(Account::totals).collect(),
            });
            listings.push(Listing {
                title: "By kind of decision".to_owned(),
                header: [&["agent"][..], with_game!(kind, G => G::DECISIONS)].concat(),
                text_columns: 1,
                rows: accounts().map(Account::by_decision).collect(),
            });
        }
        listings.push(Listing {
            title: format!("Points a hand against {KNOWN}"),
            header: vec!["agent", "luck-free margin (95% interval)", "margin", "hands"],
            text_columns: 1,
            rows: self.accounts.iter().filter(|_| !self.has_impostor).filter_map(Account::margins).collect(),
        });
        listings.push(Listing {
            title: "The worst moves (hands and moves count from 0)".to_owned(),
            header: vec!["agent", "played", "best", "loss", "game", "hand:move"],
            text_columns: 3,
            rows: self.worst.iter().map(Blunder::row).collect(),
        });
        listings.retain(|listing| !listing.rows.is_empty());
        listings
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!(
            "A loss is the opinion of {}, from what that seat knew, and no proof. A gap that it cannot tell from \
             noise is not counted as one; the sum of those stands under `within noise`.",
            quoted(&self.adviser)
        )];
        if self.by_chances > 0 {
            notes.push(format!(
                "For {} it gave the chance to win the game, which counts as the points that are worth as much.",
                counted(self.by_chances, "choice")
            ));
        }
        if self.by_playouts > 0 {
            notes.push(format!(
                "It had no value for the move of {}; there `{PLAYOUT_AGENT}` played that move and the best one out.",
                counted(self.by_playouts, "choice")
            ));
        }
        if self.has_impostor {
            notes.push(format!(
                "There is no luck-free margin: the seat `{KNOWN}` does not play as the built-in one does."
            ));
        }
        if self.undos > 0 {
            notes.push(format!("Not judged: {} that a player took back.", counted(self.undos, "move")));
        }
        notes
    }
}

fn shortened(label: &str) -> String {
    match label.char_indices().nth(LABEL_WIDTH) {
        // The end of a long command is what tells it from the others.
        Some(_) => {
            let letters: Vec<char> = label.chars().collect();
            let [start, end] = [0, letters.len() - LABEL_WIDTH / 2].map(|from| &letters[from..][..LABEL_WIDTH / 2]);
            start.iter().chain(&['…']).chain(end).collect()
        }
        None => label.to_owned(),
    }
}

impl Account {
    fn per_hand(&self, amount: i64) -> f64 {
        amount as f64 * UNIT / self.loss.sums().chances().max(1) as f64
    }

    fn totals(&self) -> Vec<String> {
        let loss = self.loss.estimate().map_or("-".to_owned(), |loss| match loss.range() {
            Some([low, high]) => format!("{:.2} ({:.2} to {high:.2})", loss.value, low.max(0.0)),
            None => format!("{:.2}", loss.value),
        });
        let [hands, choices, mistakes] = [self.loss.sums().chances(), self.choices, self.mistakes].map(grouped);
        let noise = format!("{:+.2}", self.per_hand(self.within_noise));
        vec![shortened(&self.label), loss, noise, mistakes, choices, hands]
    }

    fn margins(&self) -> Option<Vec<String>> {
        let shown = |margin: Estimate| match margin.range() {
            Some([low, high]) => format!("{:+.2} ({low:+.2} to {high:+.2})", margin.value),
            None => format!("{:+.2}", margin.value),
        };
        let [plain, luck_free] = self.margins.each_ref().map(|margin| margin.estimate().map(shown));
        Some(vec![shortened(&self.label), luck_free?, plain?, grouped(self.margins[0].sums().chances())])
    }

    fn by_decision(&self) -> Vec<String> {
        let losses = self.by_decision.iter().map(|&(_, loss)| format!("{:.2}", self.per_hand(loss)));
        [shortened(&self.label)].into_iter().chain(losses).collect()
    }
}

impl Blunder {
    fn row(&self) -> Vec<String> {
        let Self { game, choice, label, verdict } = self;
        let (moment, loss) = (format!("{}:{}", choice.hand, choice.turn), verdict.lead.loss() as f64 * UNIT);
        let (played, best) = (verdict.played.clone(), verdict.best.clone());
        vec![shortened(label), played, best, format!("{loss:.2}"), game.to_string(), moment]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.", self.heading())?;
        for Listing { title, header, text_columns, rows } in self.listings() {
            writeln!(f, "\n{title}\n{}", columns(&header, text_columns, rows))?;
        }
        Ok(())
    }
}
