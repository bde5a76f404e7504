//! `review.html`: one file, whose script draws the most costly games.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::{game::Logged, summary::Summary};

const MOST_GAMES: usize = 25;
/// Of one game.
const MOST_HANDS: usize = 20;
/// Nothing may be loaded or sent.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The most costly games so far, in order, each with its loss and as JSON.
#[derive(Default)]
pub(super) struct Gallery(Vec<(i64, String)>);

impl Gallery {
    pub(super) fn offer(&mut self, game: &Logged) {
        let mut losses = vec![0; game.hands];
        game.judged().for_each(|(choice, verdict)| losses[choice.hand] += verdict.lead.loss());
        let loss: i64 = losses.iter().sum();
        let place = self.0.partition_point(|&(other, _)| other >= loss);
        if place == MOST_GAMES || game.hands == 0 {
            return;
        }
        let mut hands: Vec<usize> = (0..game.hands).collect();
        hands.sort_by_key(|&hand| -losses[hand]);
        hands.truncate(MOST_HANDS);
        hands.sort_unstable();
        let draw = |hand: usize| {
            let judged = game.judged().filter(|(choice, _)| choice.hand == hand);
            let verdicts: Vec<_> = judged.map(|(choice, verdict)| (choice.turn, verdict)).collect();
            game.record.draw(hand, &verdicts)
        };
        let drawn = json!({
            "number": game.number,
            "game": game.kind,
            "sides": game.kind.sides(),
            "agents": game.labels,
            "loss": loss as f64 * super::judge::UNIT,
            "hands": hands.into_iter().map(draw).collect::<Value>(),
        });
        // Only a `<` could end the script that holds this, and JSON has one only within a string.
        self.0.insert(place, (loss, drawn.to_string().replace('<', "\\u003c")));
        self.0.truncate(MOST_GAMES);
    }
}

pub(super) fn page(summary: &Summary, gallery: &Gallery) -> String {
    let games: Vec<&str> = gallery.0.iter().map(|(_, drawn)| drawn.as_str()).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Review: " (summary.heading()) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (summary.heading()) }
                noscript { p { "Stepping through the games needs JavaScript." } }
                @if !games.is_empty() { (viewer()) }
                p.note {
                    "This page holds at most " (MOST_GAMES) " games, the most costly first, and \
                     of each its "
                    (MOST_HANDS) " most costly hands. review.csv has every choice."
                }
                @for note in summary.notes() { p.note { (note) } }
                @for listing in summary.listings() {
                    h2 { (listing.title) }
                    .scroll { table { (listing.html_header()) (listing.html_rows()) } }
                }
                @if !games.is_empty() {
                    script #games type="application/json" {
                        "[" (PreEscaped(games.join(",\n"))) "]"
                    }
                    script type="module" { (PreEscaped(include_str!("page.js"))) }
                }
            }
        }
    };
    page.into_string()
}

fn viewer() -> Markup {
    html! {
        main hidden {
            #pickers {
                label { "Game" select #game {} }
                label { "Hand" select #hand {} }
                label { "Cards shown" select #view {} }
            }
            #board {
                #felt { #seats {} #middle { #pile {} p #caption {} } }
                nav #steps aria-label="Steps" {
                    button #earlier title="Earlier mistake (p)" { "« Mistake" }
                    button #back title="Back (←)" { "‹ Back" }
                    button #next title="Next (→)" { "Next ›" }
                    button #later title="Later mistake (n)" { "Mistake »" }
                    input #turn type="range" min="0" aria-label="Move";
                }
            }
            aside {
                section aria-live="polite" { h2 #move {} p #opinion {} table #values {} }
                h2 { "The costliest moves of this game" }
                ol #mistakes {}
                p.note { "Keys: ← → step, Home and End, n and p jump to mistakes, v changes the \
                     view. A tap on the table steps too." }
            }
        }
    }
}
