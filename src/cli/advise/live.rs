//! `cardlab advise --live`: a real table, a move at a time.

use crate::{
    cli::{
        console::{aside, paint, say, show},
        prompt::Prompt,
    },
    error::Result,
    game::{Game, Position, Unit},
    halt::Halt,
    sitting::{Need, Tracker},
    text::counted,
    words::{cards_seen, consequence, hand_results, score_line, victory},
};

const HELP: &str = "Type each move as it is made, your own too.
You can also type undo, seen, hand CARDS (to correct yours), help or quit.";

/// Gives the advice on a position, in words.
type Advise<'a, G> = dyn FnMut(&Position<'_, G>, &[String]) -> Result<String> + 'a;

pub(super) fn names(seats: usize, own: usize) -> Vec<String> {
    let name = |seat| format!("seat {seat}{}", if seat == own { " (you)" } else { "" });
    (0..seats).map(name).collect()
}

pub(super) fn follow<G: Game>(mut tracker: Tracker<G>, advise: &mut Advise<'_, G>) -> Result<()> {
    let prompt = Prompt::new(&Halt::new());
    let names = names(G::SEATS, tracker.seat);
    let mut earlier = Vec::new();
    show(HELP)?;
    announce_hand(&tracker, &names)?;
    let mut is_news = true;
    loop {
        let need = tracker.need();
        let question = match need {
            Need::FaceUp => "The face-up card".to_owned(),
            Need::FaceDown => "The three face-down cards".to_owned(),
            Need::Hand(count) => format!("Your {}", counted(count, "card")),
            Need::Move(seat) if seat == tracker.seat => "Your move".to_owned(),
            Need::Move(seat) => format!("Seat {seat}'s move"),
            Need::Nothing => {
                show(&format!("\n{}", hand_results(tracker.stand_in(), &names)))?;
                let Some(next) = tracker.next_hand() else { break };
                tracker = next;
                announce_hand(&tracker, &names)?;
                continue;
            }
        };
        if std::mem::take(&mut is_news) && need == Need::Move(tracker.seat) {
            match tracker.check() {
                Ok(()) => say(paint(&format!("\n{}", advise(&tracker.position(), &names)?)))?,
                Err(why) => show(&format!(
                    "No advice, since this cannot have come about: {why}. Try undo."
                ))?,
            }
        }
        let Some(line) = prompt.ask(&format!("{question}> "))? else { return Ok(()) };
        match line.to_lowercase().as_str() {
            "quit" | "exit" => return Ok(()),
            "" | "help" | "?" => show(HELP)?,
            "seen" if need == Need::FaceUp => show("Nothing has been seen yet.")?,
            "seen" => show(&cards_seen(&tracker.position(), &names))?,
            "undo" => match earlier.pop() {
                Some(before) => (tracker, is_news) = (before, true),
                None => show("There is nothing to undo.")?,
            },
            line => {
                let mut next = tracker.clone();
                match next.enter(line) {
                    Ok(played) => {
                        if let (Some(mv), Need::Move(seat)) = (played, need) {
                            let told = aside(&consequence(&tracker.position(), mv, &names));
                            show(&format!("  {}: {mv}{told}", names[seat]))?;
                        }
                        earlier.push(std::mem::replace(&mut tracker, next));
                        is_news = true;
                    }
                    Err(why) => show(&format!("Try again: {why}"))?,
                }
            }
        }
    }
    let stakes = tracker.stand_in().stakes_after();
    let winner = stakes.winner::<G>().filter(|_| stakes.unit == Unit::Game);
    winner.map_or(Ok(()), |side| show(&victory::<G>(side, &names)))
}

fn announce_hand<G: Game>(tracker: &Tracker<G>, names: &[String]) -> Result<()> {
    let position = tracker.position();
    let scores = score_line(&position, names).map_or(String::new(), |line| format!("\n{line}"));
    show(&format!("\nYou are seat {}, and seat {} deals.{scores}", tracker.seat, position.dealer()))
}
