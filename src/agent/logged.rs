//! How a log says which agent a label is.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::AgentSpec;
use crate::protocol::LogLine;

impl AgentSpec {
    /// Its entry in a line's `definitions`. `number` is its place among the agents of its run.
    pub(crate) fn to_log(&self, number: usize) -> Value {
        let mut fields = Map::from_iter([("number".to_owned(), number.into())]);
        if let Value::Object(spec) = json!(self) {
            fields.extend(spec.into_iter().filter(|(name, _)| name != "label"));
        }
        fields.into()
    }

    /// The agent in a seat, if the line says which it is. Nothing is assumed from a label.
    pub(crate) fn logged(line: &LogLine, seat: usize) -> Option<Self> {
        let mut fields = line.definition(seat)?.as_object()?.clone();
        fields.insert("label".to_owned(), json!(line.labels().get(seat)?));
        Self::deserialize(Value::Object(fields)).ok()
    }
}
