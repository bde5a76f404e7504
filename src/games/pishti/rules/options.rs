//! The options of Pishti.

use crate::game::Options;

/// Who sees the three face-down cards of Pishti before the hand is scored.
///
/// ```
/// use cardlab::{FaceDown, Match, Pishti};
///
/// let game = Match::<Pishti>::builder().rule("face_down", "open").start()?;
/// assert_eq!(game.position_of(0).rules().face_down, FaceDown::Open);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaceDown {
    /// Nobody.
    Hidden,
    /// The seat that takes them.
    Taker,
    /// Everyone, from the start.
    Open,
}

/// The rule options of Pishti, but for the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Who sees the face-down cards.
    pub face_down: FaceDown,
    /// Whether a deck with a jack face up is never dealt.
    pub redeal_opening_jack: bool,
    /// Whether the 48th turn can earn a bonus.
    pub last_card_pishti: bool,
    /// Whether a jack on any lone card is a pishti.
    pub jack_on_single: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            face_down: FaceDown::Hidden,
            redeal_opening_jack: false,
            last_card_pishti: true,
            jack_on_single: false,
        }
    }
}

impl Rules {
    pub(super) fn name_in(&mut self, options: &mut Options<'_>) {
        let seers =
            [("hidden", FaceDown::Hidden), ("taker", FaceDown::Taker), ("open", FaceDown::Open)];
        options.choice(
            "face_down",
            &mut self.face_down,
            &seers,
            "who sees the three face-down cards",
        );
        let fates = [("stays", false), ("redeal", true)];
        options.choice(
            "opening_jack",
            &mut self.redeal_opening_jack,
            &fates,
            "what happens to a face-up jack",
        );
        options.switch(
            "last_card_pishti",
            &mut self.last_card_pishti,
            "whether the 48th turn can earn a bonus",
        );
        options.switch(
            "jack_on_single",
            &mut self.jack_on_single,
            "whether a jack on any lone card is a pishti",
        );
    }
}
