//! The options of Pishti.

use crate::{
    rules::target_option,
    settings::{Setting, Settings},
};

/// Who sees the three face-down cards before the hand is scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FaceDown {
    Hidden,
    Taker,
    Open,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub(crate) face_down: FaceDown,
    pub(crate) redeal_opening_jack: bool,
    pub(crate) last_card_pishti: bool,
    pub(crate) jack_on_single: bool,
}

impl Rules {
    pub(super) fn options() -> Vec<Setting> {
        vec![
            target_option(101),
            Setting::choice("face_down", &["hidden", "taker", "open"], "who sees the three face-down cards"),
            Setting::choice("opening_jack", &["stays", "redeal"], "what happens to a face-up jack"),
            Setting::switch("last_card_pishti", true, "whether the 48th turn can earn a bonus"),
            Setting::switch("jack_on_single", false, "whether a jack on any lone card is a pishti"),
        ]
    }

    pub(super) fn new(options: &Settings) -> Self {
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
