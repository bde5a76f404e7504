//! Tests that hold for every built-in game.

mod agents;
mod encoding;
mod learned;
mod rules;
mod words;
