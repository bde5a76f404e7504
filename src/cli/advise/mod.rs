//! `cardlab advise`.

mod live;

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{
    adviser::{Advice, adviser, check_agent},
    console::{note, paint, say, wrap},
    flags::{parse_rules, parse_seed},
};
use crate::{
    agent::Registry,
    cards::Card,
    error::{Result, refuse},
    game::{Game, GameExt, GameKind, Position},
    protocol::{POSITION_LIMIT, PositionLine},
    sitting::Tracker,
    text::{Lines, counted, parse_count, parse_integer, spaced},
    words::{from_turkish, score_line, typed_cards},
};

/// How many moves the table shows without `--all`.
const SHOWN: usize = 20;
const SHOWN_LIVE: usize = 6;

/// Rank the legal moves of a position, best first
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("cards").args(["hand", "live"]).multiple(true))]
pub(super) struct Args {
    /// Positions in JSON, one a line (default: standard input)
    #[arg(value_name = "POSITION FILE", conflicts_with = "game")]
    file: Option<PathBuf>,
    /// Who advises (default: expert, or ismcts in a game without one)
    #[arg(long)]
    agent: Option<String>,
    /// Answer each position with a line of JSON
    #[arg(long)]
    json: bool,
    /// List every legal move, not just the best 20
    #[arg(long)]
    all: bool,
    /// Follow a real table: type each move as it is made, and get advice on your turns
    #[arg(long, requires = "game", conflicts_with = "json")]
    live: bool,
    #[command(flatten)]
    flags: PositionFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A position as flags")]
struct PositionFlags {
    /// The game
    #[arg(long, requires = "cards")]
    game: Option<String>,
    /// The cards that you hold now
    #[arg(long, value_name = "CARDS", requires = "game", num_args = 1..)]
    hand: Vec<String>,
    /// Every move of this hand so far, by all seats, with commas between (spaces do if every move is
    /// a card)
    #[arg(long, requires = "game", num_args = 1..)]
    moves: Vec<String>,
    /// The other cards that you have seen, such as the opening ones, the face-up one last
    #[arg(long, value_name = "CARDS", requires = "game", num_args = 1..)]
    table: Vec<String>,
    /// Your seat, from 0 (default: the one whose turn it is)
    #[arg(long, requires = "game")]
    seat: Option<String>,
    /// The seat that dealt (default: the one that deals a first hand, or that --places implies)
    #[arg(long, value_name = "SEAT", requires = "game")]
    dealer: Option<String>,
    /// What the last hand passed on, such as the order that the seats finished in: 2,0,1,4,3
    #[arg(long, visible_alias = "carried", value_name = "SEATS", requires = "game")]
    places: Option<String>,
    /// Each seat's points before this hand, as in 88,95; this makes it a whole game
    #[arg(long, allow_hyphen_values = true, value_name = "POINTS", requires = "game")]
    scores: Option<String>,
    /// Set a rule option, such as target=151
    #[arg(long = "rule", value_name = "KEY=VALUE", requires = "game")]
    rules: Vec<String>,
    /// The seed of the agent's choices (default: 0)
    #[arg(long, value_name = "S", requires = "game")]
    seed: Option<String>,
}

impl PositionFlags {
    /// The flags as the line that a file would hold.
    fn line<G: Game>(&self) -> Result<PositionLine> {
        let game = GameKind::of::<G>();
        let number = |what, text: &str| {
            parse_count(what, text, 0..=u64::from(u32::MAX)).map(|seat| seat as usize)
        };
        let numbers = |what, text: &Option<String>, least: i32| -> Result<Option<Vec<i64>>> {
            let number = |text: &str| parse_integer(what, text, least.into()..=i32::MAX.into());
            let split = |text: &String| {
                text.split([',', ' ']).filter(|part| !part.is_empty()).map(number).collect()
            };
            text.as_ref().map(split).transpose()
        };
        let places = numbers("--places", &self.places, 0)?;
        let carried: Vec<usize> = places.iter().flatten().map(|&number| number as usize).collect();
        let dealer = self.dealer.as_deref().map(|text| number("--dealer", text)).transpose()?;
        let dealer =
            game.start(dealer, &carried).map_err(|why| why.at("impossible position"))?.dealer;
        let line = json!({
            "game": game,
            "rules": parse_rules(game, &self.rules)?,
            "unit": if self.scores.is_some() { "game" } else { "hand" },
            "scores": numbers("--scores", &self.scores, i32::MIN)?,
            "seat": self.seat.as_deref().map(|text| number("--seat", text)).transpose()?,
            "dealer": dealer,
            "places": places,
            "hand": spaced(cards("--hand", &self.hand)?),
            "table": spaced(cards("--table", &self.table)?),
            "moves": self.moves::<G>()?,
            "seed": self.seed.as_deref().map(parse_seed).transpose()?,
        });
        PositionLine::parse_for_mover(&line.to_string())
    }

    fn moves<G: Game>(&self) -> Result<Vec<String>> {
        let text = self.moves.join(",");
        if G::moves_are_cards() {
            return Ok(cards("--moves", &self.moves)?.iter().map(ToString::to_string).collect());
        }
        let moves = text.split([',', ';']).map(str::trim);
        Ok(moves.filter(|mv| !mv.is_empty()).map(from_turkish).collect())
    }
}

fn cards(flag: &str, words: &[String]) -> Result<Vec<Card>> {
    typed_cards(&words.join(" ")).map_err(|why| why.at(flag))
}

/// The command, for one game.
pub(super) struct ForGame {
    advise: fn(&Args, &PositionLine, &Registry) -> Result<String>,
    by_flags: fn(&Args, &Registry) -> Result<()>,
}

impl ForGame {
    pub(super) fn of<G: Game>() -> Self {
        Self { advise: Args::advise::<G>, by_flags: Args::by_flags::<G> }
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        check_agent(self.agent.as_deref(), registry)?;
        let for_game =
            |name: &str| registry.find_game(name).map(|game| registry.part::<ForGame>(game));
        let answer = |line: PositionLine| (for_game(&line.game)?.advise)(&self, &line, registry);
        if let Some(game) = &self.flags.game {
            return (for_game(game)?.by_flags)(&self, registry);
        }
        answer_each(self.file.as_deref(), self.json, answer)
    }

    fn by_flags<G: Game>(&self, registry: &Registry) -> Result<()> {
        let line = self.flags.line::<G>()?;
        if self.live {
            self.follow::<G>(&line, registry)
        } else {
            say(self.advise::<G>(&line, registry)?)
        }
    }

    fn follow<G: Game>(&self, line: &PositionLine, registry: &Registry) -> Result<()> {
        let table = cards("--table", &self.flags.table)?;
        let moves = self.flags.moves::<G>()?;
        let hand = cards("--hand", &self.flags.hand)?;
        let tracker = Tracker::<G>::new(line, &table, &moves, &hand)?;
        let mut adviser = adviser::<G>(self.agent.as_deref(), registry)?;
        live::follow(tracker, &mut |position, names| {
            adviser.forget();
            let advice = Advice::new(&mut adviser, position, line.seed())?;
            Ok(self.describe(position, &advice, names, SHOWN_LIVE))
        })
    }

    fn advise<G: Game>(&self, line: &PositionLine, registry: &Registry) -> Result<String> {
        let checked = line.check::<G>()?;
        let position = checked.position();
        let mut adviser = adviser::<G>(self.agent.as_deref(), registry)?;
        let advice = Advice::new(&mut adviser, &position, line.seed())?;
        if self.json {
            return Ok(json!(advice).to_string());
        }
        Ok(paint(&self.describe(&position, &advice, &live::names(G::SEATS, position.seat), SHOWN)))
    }

    fn describe<G: Game>(
        &self,
        position: &Position<'_, G>,
        advice: &Advice,
        names: &[String],
        most: usize,
    ) -> String {
        let shown = if self.all { usize::MAX } else { most };
        let mut lines: Vec<String> = score_line(position, names).into_iter().collect();
        lines.extend(G::PRESENT.situation(position, names));
        let hand = spaced(G::in_order(position.view.hand));
        lines.push(format!("You, in seat {}, hold {hand}", position.seat));
        let mut text = format!("{}\n\n{}", wrap(&lines.join("\n")), advice.table(shown));
        if advice.moves.len() > shown {
            text +=
                &format!("\n--all lists the other {}", counted(advice.moves.len() - shown, "move"));
        }
        text
    }
}

/// Prints the answer to each position in `file`, or else in standard input.
pub(super) fn answer_each(
    file: Option<&Path>,
    is_json: bool,
    answer: impl Fn(PositionLine) -> Result<String>,
) -> Result<()> {
    if file.is_none() && std::io::stdin().is_terminal() {
        note("Reading positions from standard input. `--help` shows other ways to give one.");
    }
    let mut lines = Lines::open(file.unwrap_or("-".as_ref()), POSITION_LIMIT)?;
    let mut answered = 0;
    while let Some(text) = next_object(&mut lines)? {
        let answer =
            PositionLine::parse(&text).and_then(&answer).map_err(|why| why.at(lines.place()))?;
        say(format_args!("{}{answer}", if answered > 0 && !is_json { "\n" } else { "" }))?;
        answered += 1;
    }
    if answered == 0 {
        refuse!("there is no position in the input");
    }
    Ok(())
}

/// A position that was written by hand may run over several lines.
fn next_object(lines: &mut Lines) -> Result<Option<String>> {
    const MOST_LINES: usize = 5000;
    let Some(mut text) = lines.next_line()? else { return Ok(None) };
    for _ in 0..MOST_LINES {
        let is_cut_short =
            serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err_and(|error| error.is_eof());
        let Some(more) = (if is_cut_short { lines.next_line()? } else { None }) else { break };
        text.extend(["\n", &more]);
        if text.len() as u64 > POSITION_LIMIT {
            let place = lines.place();
            refuse!("{place}: the position is longer than the limit of {POSITION_LIMIT} bytes");
        }
    }
    Ok(Some(text))
}
