//! The features of Pits.

mod features;
mod history;

pub(crate) use history::History;

use self::features::{every_hand, moves, position};
use super::{critic::Critic, game::Learnable, menu::Menu};
use crate::{
    agents::network::Network,
    cpu::{apply, multiversioned_in_release},
    rules::{
        Position, Stakes, View,
        pits::{Move, Pits, State, Table},
    },
};

impl Learnable for Pits {
    const VERSION: u32 = 2;
    const INPUTS: usize = moves::END;
    const CRITIC_INPUTS: usize = every_hand::END;
    type Network = Network<64, 32>;
    type Rater = Critic<Self>;
    const BUILT_IN: &'static [u8] = include_bytes!("weights.safetensors");

    #[inline(always)]
    fn encode(position: &Position<'_, Self>, menu: &mut Menu<Move>) {
        encode(position.view, &history(position), &position.stakes, menu);
    }

    #[inline(always)]
    fn forced(position: &Position<'_, Self>) -> Option<Move> {
        position.view.is_plainly_stuck().then_some(Move::Pass)
    }

    #[inline(always)]
    fn encode_hidden(state: &State, _mover: usize, add: impl FnMut(usize)) {
        every_hand::describe(state, add);
    }
}

pub(crate) fn history(position: &Position<'_, Pits>) -> History {
    let (mut table, mut history) = (Table::new(position.view.table.rules, position.start), History::default());
    for &mv in position.moves {
        history.note(&table, mv);
        table.play(mv);
    }
    history
}

/// [`Learnable::encode`], for a caller that keeps up the history itself.
#[apply(multiversioned_in_release)]
pub(crate) fn encode(view: View<'_, Pits>, history: &History, stakes: &Stakes, menu: &mut Menu<Move>) {
    position::describe(
        view,
        history,
        stakes,
        #[inline(always)]
        |feature| menu.describe(feature),
    );
    // Going out is never worse than staying in, so nothing else is offered.
    if let Some(meld) = view.way_out() {
        return menu.offer(Move::Play(meld));
    }
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            if !matches!(mv, Move::Play(meld) if meld.is_suited() && menu.moves.contains(&mv)) {
                menu.offer(mv);
            }
        },
    );
    let mover = moves::Mover::new(view);
    menu.describe_each(
        #[inline(always)]
        |mv, features| {
            mover.describe(
                mv,
                #[inline(always)]
                |feature| features.push(feature as u16),
            );
        },
    );
}
