//! The options of Pishti.

use crate::{
    rules::target_option,
    settings::{Setting, Settings, Value},
};

/// Who sees the three face-down cards of Pishti before the hand is scored.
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

const FACE_DOWN: [&str; 3] = ["hidden", "taker", "open"];
const OPENING_JACK: [&str; 2] = ["stays", "redeal"];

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

impl Rules {
    pub(crate) fn options(target: u64) -> Vec<Setting> {
        vec![
            target_option(target),
            Setting::choice("face_down", &FACE_DOWN, "who sees the three face-down cards"),
            Setting::choice("opening_jack", &OPENING_JACK, "what happens to a face-up jack"),
            Setting::switch("last_card_pishti", true, "whether the 48th turn can earn a bonus"),
            Setting::switch("jack_on_single", false, "whether a jack on any lone card is a pishti"),
        ]
    }

    pub(crate) fn settings(self) -> Settings {
        Settings::default()
            .with("face_down", Value::Text(FACE_DOWN[self.face_down as usize].to_owned()))
            .with("opening_jack", Value::Text(OPENING_JACK[usize::from(self.redeal_opening_jack)].to_owned()))
            .with("last_card_pishti", Value::Switch(self.last_card_pishti))
            .with("jack_on_single", Value::Switch(self.jack_on_single))
    }

    pub(crate) fn new(options: &Settings) -> Self {
        Self {
            face_down: match options.choice("face_down") {
                "taker" => FaceDown::Taker,
                "open" => FaceDown::Open,
                _ => FaceDown::Hidden,
            },
            redeal_opening_jack: options.choice("opening_jack") == "redeal",
            last_card_pishti: options.switch("last_card_pishti"),
            jack_on_single: options.switch("jack_on_single"),
        }
    }
}
