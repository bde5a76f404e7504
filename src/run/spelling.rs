//! Bringing the lines of a log from one version's form to another's.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::job::{Job, LOG_VERSION};
use crate::text::write_json_line;

/// Every line of a log lists the rules and the agents, so another version of cardlab writes the
/// same games otherwise. This turns any version's lines into those of one job.
pub(super) struct Respelling {
    to: Spelling,
    is_needed: bool,
    line: Vec<u8>,
}

/// The fields of a line that come from its job.
#[derive(PartialEq)]
struct Spelling {
    rules: Value,
    /// The seed, and each label's definition. The first version of the log has neither.
    added: Option<(String, Map<String, Value>)>,
}

impl Spelling {
    fn of(job: &Job) -> Self {
        let agents = job.experiment.everyone().enumerate();
        let definitions =
            agents.map(|(number, agent)| (agent.label.clone(), agent.to_log(number))).collect();
        let added = (job.log_version >= LOG_VERSION)
            .then(|| (job.experiment.seed.to_string(), definitions));
        Self { rules: json!(job.experiment.rules), added }
    }

    fn rewrite(&self, line: &[u8]) -> Option<Map<String, Value>> {
        let mut fields: Map<String, Value> = serde_json::from_slice(line).ok()?;
        let hands = fields.shift_remove("hands")?;
        fields.retain(|name, _| name != "seed" && name != "definitions");
        fields.insert("rules".to_owned(), self.rules.clone());
        if let Some((seed, definitions)) = &self.added {
            let labels = fields.get("agents")?.as_array()?.iter();
            let seated: Option<Value> =
                labels.map(|label| definitions.get(label.as_str()?).cloned()).collect();
            fields.insert("seed".to_owned(), json!(seed));
            fields.insert("definitions".to_owned(), seated?);
        }
        fields.insert("hands".to_owned(), hands);
        Some(fields)
    }
}

impl Respelling {
    pub(super) fn new(from: &Job, to: &Job) -> Self {
        let to = Spelling::of(to);
        Self { is_needed: Spelling::of(from) != to, to, line: Vec::new() }
    }

    pub(super) fn is_needed(&self) -> bool {
        self.is_needed
    }

    /// Takes the next bytes of a log. If they need respelling, only whole lines come back.
    pub(super) fn apply<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        if !self.is_needed {
            return bytes.into();
        }
        let mut lines = Vec::with_capacity(bytes.len());
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                // A damaged line is dropped here, and its file then fails the check of its hash.
                self.to.rewrite(&self.line).inspect(|fields| write_json_line(fields, &mut lines));
                self.line.clear();
            }
        }
        lines.into()
    }
}
