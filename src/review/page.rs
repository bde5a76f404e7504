//! The one page that draws a table: as `review.html` with its games inside, or for a server.

use maud::{DOCTYPE, PreEscaped, html};
use serde_json::json;

use super::{
    game::{Logged, Reviewing},
    judge::UNIT,
    summary::Summary,
};
use crate::agent::Registry;

const MOST_GAMES: usize = 25;
/// Of one game, beside its last.
const MOST_HANDS: usize = 20;
/// Nothing may be loaded, and nothing sent but to the page's own server.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; \
    script-src 'unsafe-inline'; connect-src 'self'; form-action 'none'; base-uri 'none'";
/// Each uses only those before it.
const MODULES: [&str; 4] = [
    include_str!("page/words.js"),
    include_str!("page/cards.js"),
    include_str!("page/table.js"),
    include_str!("page/review.js"),
];

/// The page, with `data` as JSON, and more `modules` of which the last starts it.
pub(crate) fn document(
    title: &str,
    data: &str,
    modules: &[&'static str],
    registry: &Registry,
) -> String {
    // As one script, the modules need no imports.
    let after_imports = |module: &&'static str| module.rsplit(".js\";").next();
    let script: String = MODULES.iter().chain(modules).filter_map(after_imports).collect();
    let games = registry.games().into_iter().map(|game| registry.part::<Reviewing>(game).turkish);
    let mut turkish: Vec<&str> = games.chain([include_str!("page/turkish.txt")]).collect();
    turkish.dedup();
    // Only a `<` could end the script that holds this, and JSON has one only within a string.
    let data = format!(r#"{{"turkish":{},"content":{data}}}"#, json!(turkish.join("\n")));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page/page.css"))) }
            }
            body {
                noscript { p { "This page needs JavaScript." } }
                script #data type="application/json" { (PreEscaped(data.replace('<', "\\u003c"))) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    page.into_string()
}

struct Exhibit {
    number: u64,
    loss: i64,
    /// As JSON.
    drawn: String,
}

/// The most costly games so far, in order, and after them any other with one of the worst moves.
#[derive(Default)]
pub(super) struct Gallery(Vec<Exhibit>);

impl Gallery {
    /// `summary` has taken the game in.
    pub(super) fn offer(&mut self, game: &Logged, summary: &Summary) {
        let mut losses = vec![0; game.hands];
        game.judged().for_each(|(choice, verdict)| losses[choice.hand] += verdict.lead.loss());
        let loss: i64 = losses.iter().sum();
        let place = self.0.partition_point(|other| other.loss >= loss);
        let stays = |place, number| place < MOST_GAMES || summary.worst_hands(number).count() > 0;
        if game.hands == 0 || !stays(place, game.number) {
            return;
        }
        let mut hands: Vec<usize> = (0..game.hands).collect();
        hands.sort_by_key(|&hand| -losses[hand]);
        hands.truncate(MOST_HANDS);
        hands.extend(summary.worst_hands(game.number).chain([game.hands - 1]));
        hands.sort_unstable();
        hands.dedup();
        let mut drawn = game.draw(&hands);
        drawn["loss"] = (loss as f64 * UNIT).into();
        self.0.insert(place, Exhibit { number: game.number, loss, drawn: drawn.to_string() });
        let mut places = 0..;
        self.0.retain(|exhibit| places.next().is_some_and(|place| stays(place, exhibit.number)));
    }

    pub(super) fn page(&self, summary: &Summary, registry: &Registry) -> String {
        let games: Vec<&str> = self.0.iter().map(|exhibit| exhibit.drawn.as_str()).collect();
        let data = format!(r#"{{"summary":{},"games":[{}]}}"#, summary.draw(), games.join(",\n"));
        let title = format!("Review: {}", summary.heading().replace('`', ""));
        document(&title, &data, &[include_str!("page/file.js")], registry)
    }
}
