//! Experiment files.

use std::{ops::Range, path::Path};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Proposal, Typed};
use crate::{
    error::{Error, Result, refuse},
    text::{choose, parse_count, quoted, read_text},
};

const FORMAT: u64 = 1;
const FILE_LIMIT: u64 = 1 << 20;
const KEYS: [&str; 18] = [
    "format",
    "description",
    "game",
    "agents",
    "against",
    "games",
    "hands",
    "seed",
    "mixed",
    "self_play",
    "sprt",
    "move_timeout",
    "on_fault",
    "fresh_deals",
    "aivat",
    "partner",
    "vary",
    "rules",
];

pub(crate) fn read_experiment(path: &Path) -> Result<Proposal> {
    parse(&read_text(path, FILE_LIMIT)?).map_err(|error| error.at(path.display()))
}

pub(super) fn parse(text: &str) -> Result<Proposal> {
    let source = FileText { line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().map_or(1, |span| source.line(&span));
        let content = text.lines().nth(line - 1).unwrap_or_default();
        let advice = if content.contains(['“', '”', '‘', '’']) {
            "Use straight quotes, not curly ones."
        } else if content.contains('\u{a0}') {
            "The line has a no-break space, as copied text often does; type it again."
        } else {
            "The file must be TOML, with text in quotes."
        };
        let problem = format!("line {line}: {} in {}", error.message(), quoted(content));
        Error::bad_input(problem).hint(advice)
    })?;
    let mut entries: Vec<_> = table.get_ref().iter().collect();
    // The format comes first, since a newer one explains any unknown key.
    entries.sort_by_key(|(key, _)| (key.get_ref() != "format", key.span().start));

    let mut proposal = Proposal::default();
    let mut seen = Vec::new();
    for (key, value) in entries {
        let typed_key = source.typed(key.get_ref(), &key.span());
        let name = KEYS[typed_key.read(|key| choose("key", key, &KEYS))?];
        if seen.contains(&name) {
            return typed_key.read(|_| refuse!("`{name}` is given twice"));
        }
        seen.push(name);
        let single = || source.single(name, value);
        match name {
            "format" => single()?.read(check_format)?,
            "description" => proposal.description = single()?.text,
            "game" => proposal.game = single()?,
            "agents" => proposal.agents = source.list(name, value)?,
            "against" => proposal.against = source.list(name, value)?,
            "games" => proposal.games = Some(single()?),
            "hands" => proposal.hands = Some(single()?),
            "seed" => proposal.seed = Some(single()?),
            "mixed" => proposal.mixed = Some(single()?),
            "self_play" => proposal.self_play = Some(single()?),
            "move_timeout" => proposal.move_timeout = Some(single()?),
            "on_fault" => proposal.on_fault = Some(single()?),
            "aivat" => proposal.aivat = Some(single()?),
            "fresh_deals" => proposal.fresh_deals = Some(single()?),
            "partner" => proposal.partner = Some(single()?),
            "vary" => proposal.vary = source.pairs(name, value)?,
            "sprt" => {
                let bounds: Vec<String> =
                    source.list(name, value)?.into_iter().map(|bound| bound.text).collect();
                proposal.sprt = Some(source.typed(&bounds.join(","), &value.span()));
            }
            _ => proposal.rules = source.pairs(name, value)?,
        }
    }
    if !seen.contains(&"game") {
        refuse!(
            "`game` is missing; add a line such as game = \"NAME\", with a name that `cardlab \
             agents` lists"
        );
    }
    Ok(proposal)
}

fn check_format(text: &str) -> Result<()> {
    match parse_count("`format`", text, 1..=u64::MAX)? {
        FORMAT => Ok(()),
        newer => refuse!("format {newer} needs a newer cardlab; this one reads format {FORMAT}"),
    }
}

struct FileText {
    line_ends: Vec<usize>,
}

impl FileText {
    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    fn typed(&self, text: &str, span: &Range<usize>) -> Typed {
        Typed { text: text.to_owned(), line: Some(self.line(span)) }
    }

    fn single(&self, key: &str, value: &Spanned<DeValue>) -> Result<Typed> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.to_string(), |number| number.to_string()),
            DeValue::Float(number) => number.as_str().to_owned(),
            DeValue::Boolean(on) => on.to_string(),
            other => {
                let line = self.line(&value.span());
                let kind = other.type_str();
                refuse!("line {line}: {} takes a single value, not this {kind}", quoted(key))
            }
        };
        Ok(self.typed(&text, &value.span()))
    }

    /// A lone value is a list of one.
    fn list(&self, key: &str, value: &Spanned<DeValue>) -> Result<Vec<Typed>> {
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(|item| self.single(key, item)).collect(),
            _ => Ok(vec![self.single(key, value)?]),
        }
    }

    /// The entries of a table such as `[rules]`, each as `key=value` or `key=a,b,c`.
    fn pairs(&self, table: &str, value: &Spanned<DeValue>) -> Result<Vec<Typed>> {
        let DeValue::Table(entries) = value.get_ref() else { return self.list(table, value) };
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let pair = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| {
            let name = key.get_ref().as_ref();
            let line = self.line(&key.span());
            if table == "rules" && KEYS.contains(&name) {
                refuse!("line {line}: `{name}` is not a rule; move it above [rules]");
            }
            let values = match table {
                "rules" => vec![self.single(name, value)?],
                _ => self.list(name, value)?,
            };
            let values: Vec<String> = values.into_iter().map(|value| value.text).collect();
            let with_comma = values.iter().find(|value| values.len() > 1 && value.contains(','));
            if let Some(value) = with_comma.map(|value| quoted(value)) {
                refuse!(
                    "line {line}: the value {value} holds a comma, which would split it in two"
                );
            }
            Ok(self.typed(&format!("{name}={}", values.join(",")), &key.span()))
        };
        entries.into_iter().map(pair).collect()
    }
}
