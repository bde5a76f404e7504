//! Telling the moves in few lines: passes join the line of the move before them.

use crate::{
    cli::console::{aside, fill, paint, say, show},
    error::Result,
    game::{Event, Game, Position},
    text::counted,
    words::consequence,
};

#[derive(Default)]
pub(super) struct Narrator {
    /// A move, and the passes that have followed it.
    line: Vec<String>,
    /// How many other seats the last piece of the line has passing.
    passes: usize,
    /// The moves that were not told, because the person was out.
    skipped: usize,
}

impl Narrator {
    /// Takes in a move. `own` is the person's position before it.
    pub(super) fn tell<G: Game>(
        &mut self,
        own: &Position<'_, G>,
        mv: G::Move,
        names: &[String],
    ) -> Result<()> {
        let Some(seat) = own.to_move() else { return Ok(()) };
        let goes_out = |event: &Event| matches!(event, Event::WentOut { .. });
        if G::PRESENT.is_out(own) && !G::events(own.view.table, mv).iter().any(goes_out) {
            self.skipped += 1;
            return Ok(());
        }
        // That another seat had no choice would tell of its cards.
        let forced = if own.legal_moves().len() == 1 { " (forced)" } else { "" };
        let name = &names[seat];
        let consequence = consequence(own, mv, names);
        if self.line.is_empty() || !G::PRESENT.is_pass(mv) {
            self.end_line()?;
            let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
            self.line.push(format!("  {name:>width$}: {mv}{forced}{}", aside(&consequence)));
            return Ok(());
        }
        self.passes = if seat == own.seat { 0 } else { self.passes + 1 };
        self.line.truncate(self.line.len() - usize::from(self.passes > 1));
        self.line.push(match self.passes {
            0 => format!("you pass{forced}"),
            1 => format!("{name} passes"),
            count => format!("{count} pass"),
        });
        self.line.extend(Some(consequence).filter(|consequence| !consequence.is_empty()));
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        self.passes = 0;
        match &std::mem::take(&mut self.line)[..] {
            [] => Ok(()),
            [alone] => show(alone),
            [first @ .., last] => {
                let pieces = first.iter().map(|piece| format!("{piece},")).chain([last.clone()]);
                say(paint(&fill(pieces, " ", "            ")))
            }
        }
    }

    /// Prints all that it has taken in.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.end_line()?;
        let moves = match std::mem::take(&mut self.skipped) {
            0 => return Ok(()),
            skipped => counted(skipped, "other move"),
        };
        show(&format!("  (not shown: {moves} after you were out)"))
    }
}
